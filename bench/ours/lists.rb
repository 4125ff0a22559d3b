# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

User.acts_as_recommendable :books, score: :stars, build: %i[similar_items recommendations]
users = User.order(:id).first(20)
# A hundredth of the books, and one of twenty brands.
category = Book.where(id: Book.order(:id).ids.each_slice(100).map(&:first))
brand = Arel.sql("books.id % 20")

pages = {
  "recommended_books" => ->(user) { user.recommended_books.to_a },
  "where, nearly all pass" => ->(user) { user.recommended_books.where.not(title: nil).to_a },
  "where, a hundredth passes" => ->(user) { user.recommended_books.merge(category).to_a },
  "at_most" => ->(user) { user.recommended_books.at_most(1, per: brand).to_a },
  "varied" => ->(user) { user.recommended_books.varied(seed: 1).to_a },
  "ranked_for, a count and page 2" => lambda do |user|
    sorted = category.ranked_for(user)
    [sorted.count(:all), sorted.offset(20).limit(20).to_a]
  end,
  "count(:all) of the whole ranking" => ->(user) { user.recommended_books.count(:all) }
}.transform_values { |read| users.map { |user| Measure.seconds { read.call(user) } }.sort[users.size / 2] }

readers = User.order(:id).first(5000)
GC.start
before = Measure.megabytes("VmRSS")
queries = []
lists, mailing = Measure.best(patience: 2) do
  queries.clear
  ActiveSupport::Notifications.subscribed(->(_event) { queries << 1 }, "sql.active_record") do
    readers.each_slice(1000).map { User.recommended_items_for(_1).transform_values { |books| books.map(&:id) } }
  end
end

sample = readers.each_slice(10).map(&:first)
singles = nil
single = Measure.seconds { singles = sample.index_with { _1.recommended_books.map(&:id) } } / sample.size
abort "the mailing differs from single reads" unless lists.inject(:merge).slice(*sample) == singles

Measure.report(pages:, single:, mailing: { **mailing, megabytes: mailing[:megabytes] - before, queries: queries.size })
