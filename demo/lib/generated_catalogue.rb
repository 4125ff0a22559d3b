# frozen_string_literal: true

# Made-up films, rated by made-up viewers who each favor a genre and a series within it. They watch
# a series in order, and westerns have lately come into fashion.
class GeneratedCatalogue
  SERIES = {
    "sci-fi" => ["Orbit of Glass", "The Ninth Colony", "Signal from Vega"],
    "horror" => ["The Cellar Door", "Night at Crow Farm", "Hollow Lantern"],
    "comedy" => ["My Uncle the Mayor", "Wrong Wedding", "Office Llama"],
    "western" => ["Dust and Copper", "Last Coach to Redrock", "The Quiet Marshal"],
    "romance" => ["Letters from Lisbon", "Two Tickets North", "A Winter Bakery"]
  }.freeze
  SEQUELS = ["", " II", " III", ": The Beginning"].freeze
  VIEWERS = 1500
  FASHIONABLE = "western"

  Film = Struct.new(:id, :genre, :series, :title)

  def initialize
    @random = Random.new(1)
    films = SERIES.flat_map { |genre, names| [genre].product(names, SEQUELS) }
    @films = films.map.with_index(1) do |(genre, series, sequel), id|
      Film.new(id, genre, series, series + sequel)
    end
  end

  def movies = @films.map { |film| { id: film.id, title: "#{film.title} (#{film.genre})" } }

  def ratings = @ratings ||= (1..VIEWERS).flat_map { |user_id| ratings_of(user_id) }

  def to_s = "a generated catalogue: the titles and ratings are made up"

  private

  def ratings_of(user_id)
    favorite = @films.sample(random: @random)
    @films.group_by(&:series).values.flat_map do |films|
      evening = evening_for(films.first.genre)
      films.each_with_index.filter_map do |film, part|
        given = stars(film, favorite)
        { user_id:, movie_id: film.id, stars: given, created_at: evening + (part * 15).minutes } if given
      end
    end
  end

  def evening_for(genre)
    days_ago = genre == FASHIONABLE && @random.rand < 0.3 ? 1..45 : 1..365
    @random.rand(days_ago).days.ago.change(hour: 19)
  end

  def stars(film, favorite)
    closeness = %i[genre series].count { |trait| film[trait] == favorite[trait] }
    @random.rand([1..3, 3..5, 4..5][closeness]) if @random.rand < [0.06, 0.4, 0.8][closeness]
  end
end
