# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

# Users who are newer than the build, with ratings that are spread over the past year.
class Newcomers
  YEAR = 365 * 86_400
  # So many of the build's books are left for recommending.
  UNRATED = 200

  def initialize
    @random = Random.new(1)
    @books = Book.ids
  end

  def with(count)
    # Where the build has too few books, the oldest ratings are of others.
    known = [count, @books.size - UNRATED].min
    others = insert(Book, Array.new(count - known) { { title: "new" } })
    User.find(insert(User, Array.new(10) { {} })).each do |user|
      rate(user, others + @books.sample(known, random: @random))
    end
  end

  private

  def rate(user, books)
    times = Array.new(books.size) { Time.now - @random.rand(YEAR.to_f) }.sort
    rows = books.zip(times).map do |book_id, time|
      { user_id: user.id, book_id:, stars: @random.rand(1..5), created_at: time, updated_at: time }
    end
    insert(Rating, rows)
  end

  # Returns the ids.
  def insert(model, rows)
    return [] if rows.empty?

    ids = @books.first.is_a?(Integer) ? (model.maximum(:id) + 1..).first(rows.size) : rows.map { SecureRandom.uuid }
    model.insert_all(rows.zip(ids).map { |row, id| row.merge(id:) })
    ids
  end
end

User.acts_as_recommendable :books, score: :stars
books = Book.order(:id).limit(300).select { _1.similar_books.size == 10 }
ids = books.to_h { [_1, _1.similar_books.ids] }

reads = {
  where: [books, ->(book) { Book.where(id: ids[book]).to_a }],
  similar_books: [books, ->(book) { book.similar_books.to_a }],
  "similar_books.where(...)": [books, ->(book) { book.similar_books.where.not(title: nil).to_a }]
}

# The newcomers are rolled back.
ActiveRecord::Base.lease_connection.begin_transaction(joinable: false)
newcomers = Newcomers.new
[5, 100, 5000].each do |count|
  users = newcomers.with(count)
  abort "a list is short" unless users.all? { |user| user.recommended_books.to_a.size == 10 }

  reads[:"recommended_books, #{count} ratings"] = [users * 3, ->(user) { user.recommended_books.to_a }]
  reads[:"predicted_rating, #{count} ratings"] = [users, ->(user) { user.predicted_rating(books.first) }]
end

# Rounds take turns, so that a slow moment of the machine falls on all alike. The median round counts.
rounds = Array.new(9) do
  reads.transform_values { |subjects, read| Measure.seconds { subjects.each(&read) } / subjects.size }
end
Measure.report(**reads.to_h { |name, _| [name, rounds.pluck(name).sort[4]] })
