# frozen_string_literal: true

require_relative "../lib/generated_catalogue"
require_relative "../lib/movie_lens"

catalogue = ENV["MOVIELENS"].present? ? MovieLens.new(ENV.fetch("MOVIELENS")) : GeneratedCatalogue.new
Movie.insert_all(catalogue.movies)
catalogue.ratings.each_slice(10_000) do |ratings|
  User.insert_all(ratings.pluck(:user_id).uniq.map { |id| { id: } })
  Rating.insert_all(ratings)
end
puts "Loaded #{Rating.count} ratings of #{Movie.count} movies from #{catalogue}."
