# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

User.acts_as_recommendable :books, score: :stars
books = Book.order(:id).limit(300).select { _1.similar_books.size == 10 }
ids = books.to_h { [_1, _1.similar_books.ids] }

reads = {
  where: [books, ->(book) { Book.where(id: ids[book]).to_a }],
  similar_books: [books, ->(book) { book.similar_books.to_a }],
  "similar_books.where(...)": [books, ->(book) { book.similar_books.where.not(title: nil).to_a }]
}

# These users are newer than the build, and their ratings are rolled back.
ActiveRecord::Base.lease_connection.begin_transaction(joinable: false)
random = Random.new(1)
all_books = Book.ids
[5, 100, [5000, all_books.size].min].each do |count|
  users = Array.new(10) { User.create!(id: all_books.first.is_a?(Integer) ? User.maximum(:id) + 1 : SecureRandom.uuid) }
  users.each do |user|
    rated = all_books.sample(count, random:)
    rows = rated.map { { user_id: user.id, book_id: _1, stars: random.rand(1..5) } }
    Rating.insert_all(user.id.is_a?(Integer) ? rows : rows.map { _1.merge(id: SecureRandom.uuid) })
  end
  reads[:"recommended_books, #{count} ratings"] = [users * 3, ->(user) { user.recommended_books.to_a }]
  reads[:"predicted_rating, #{count} ratings"] = [users, ->(user) { user.predicted_rating(books.first) }]
end

# Rounds take turns, so that a slow moment of the machine falls on all alike. The median round counts.
rounds = Array.new(9) do
  reads.transform_values { |subjects, read| Measure.seconds { subjects.each(&read) } / subjects.size }
end
Measure.report(**reads.to_h { |name, _| [name, rounds.pluck(name).sort[4]] })
