# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

begin
  %w[disco disco/recommendation].each { require _1 }
rescue LoadError
  Measure.report
  exit
end

# As its README has it: load the ratings, fit, and store each item's recommendations.
Book.lease_connection.create_table(:disco_recommendations, force: true) do |t|
  %i[subject item].each { t.references _1, polymorphic: true }
  t.string :context
  t.float :score
  t.timestamps
end
Book.has_recommended :books

_, figures = Measure.best(patience: 0) do
  recommender = Disco::Recommender.new
  recommender.fit(Rating.pluck(:user_id, :book_id, :stars).map { { user_id: _1, item_id: _2, rating: _3 } })
  Book.find_each { _1.update_recommended_books(recommender.item_recs(_1.id, count: 20)) }
end
abort "disco stored nothing" if Book.first.recommended_books.empty?
Measure.report(**figures)
