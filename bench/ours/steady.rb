# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

User.acts_as_recommendable :books, score: :stars
books, users = [Book, User].map { _1.order(:id).first(500).cycle }

megabytes = Array.new(50) do
  Recommendable.recompute
  500.times do
    [books.next.similar_books, users.next.similar_users, users.peek.recommended_books].each(&:load)
    users.peek.predicted_rating(books.peek)
  end
  Measure.megabytes("VmRSS")
end
Measure.report(megabytes:)
