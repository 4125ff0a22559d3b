# frozen_string_literal: true

require "csv"

# A folder with GroupLens's movies.csv and ratings.csv.
class MovieLens
  def initialize(folder)
    @folder = folder
  end

  def movies = rows("movies.csv").map { |id, title| { id:, title: } }.to_a

  def ratings
    rows("ratings.csv").map do |user_id, movie_id, stars, time|
      { user_id:, movie_id:, stars:, created_at: Time.at(time.to_i) }
    end
  end

  def to_s = "MovieLens (Harper and Konstan, 2015)"

  private

  def rows(name) = CSV.foreach(File.join(@folder, name), encoding: "bom|utf-8").lazy.drop(1)
end
