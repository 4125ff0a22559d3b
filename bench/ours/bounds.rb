# frozen_string_literal: true

require_relative "../lib/measure"
require_relative "../lib/tables"

# Costs that must follow the ratings alone. Takes the name of one, and its size.
module Bounds
  module_function

  def prepare(**sizes)
    Tables.apart do
      Tables.create
      Tables.library(**sizes)
      yield if block_given?
      Tables.index
    end
  end

  def recommend(**options) = User.acts_as_recommendable(:books, score: :stars, **options)

  def first_read(books)
    prepare(users: books / 10, books:, ratings: 4 * books)
    recommend(build: :predictions)
    Tables.apart { Recommendable.recompute }
    user, book = User.first, Book.first
    before = Measure.megabytes("VmRSS")
    ratings, figures = Measure.best(patience: 0) do
      Array.new(5) { Thread.new { user.predicted_rating(book) } }.map(&:value)
    end
    abort "the threads got #{ratings}" unless ratings.compact.uniq.one?
    { seconds: figures[:seconds], megabytes: figures[:megabytes] - before, stored: Tables.stored_bytes(:predictions) }
  end

  def catalogue(books)
    prepare(users: 20, books:, ratings: 200, rated: 50)
    recommend
    _, figures = Measure.best(patience: 1) { Recommendable.recompute }
    { **figures, stored: Tables.stored_bytes(:predictions) + Tables.stored_bytes(:recommendations) }
  end

  def idle_users(idle)
    prepare(users: 10_000 + idle, raters: 10_000, books: 2000, ratings: 200_000)
    recommend
    builds, figures = Measure.best(patience: 1) { Recommendable.recompute }
    abort "counted #{builds.first.counts}" unless builds.first.counts[:users] == 10_000 + idle
    figures
  end

  def tenants(count)
    prepare(users: 50 * count, books: 200, ratings: 500 * count, shop_id: "(n - n % 50) / 50")
    recommend(tenant: :shop_id)
    sample = (0...count).step(count / 20).to_a
    builds, figures = Measure.best { sample.flat_map { Recommendable.recompute(User, tenant: _1) } }
    abort "read other tenants' rows" unless builds.all? { _1.counts[:rows] == 500 }
    { **figures, seconds: figures[:seconds] / sample.size }
  end

  # Ten ratings of each user, with and without one item that all of them have.
  def common_item(users)
    random = Random.new(1)
    rows = (1..users).flat_map { |user| Array.new(10) { [user, 1 + random.rand(users / 2), 1 + random.rand(5)] } }
    datasets = [rows, rows + (1..users).map { [_1, 0, 5] }].map { Recommendable::Dataset.new(_1) }
    without, with = datasets.map { |data| Measure.best(patience: 1) { data.similar_users }.last }
    { **with, baseline: without[:seconds] }
  end

  # The newer build lies first in the table, as it does once the room of earlier ones is used again.
  def old_build(lists)
    Tables.create
    blob = Recommendable::Database.adapter_of(User).blob("x" * 200)
    type = { "PostgreSQL" => "bytea", "SQLite" => "blob" }.fetch(Tables.connection.adapter_name, "binary")
    key = "CAST(CAST(n AS char(8)) AS #{type})"
    [2, 1].each do |build_id|
      Tables.fill :recommendable_lists, lists, build_id:, kind: "'similar_users'", record_key: key, list: blob
    end
    Tables.analyze
    _, figures = Measure.best(patience: 0) { Recommendable::Store.new(User, "", "").lists.delete(1) }
    abort "deleted the wrong lists" unless Tables.stored_bytes(:similar_users) == 200 * lists
    figures
  end

  def long_history(events)
    prepare(users: 10_000, books: 5000, ratings: 200_000) do
      Tables.fill :ratings, events, user_id: 1, book_id: "1 + n * 31 % 2000", stars: "1 + n % 5"
    end
    recommend(build: :recommendations, feedback: :implicit)
    Recommendable.recompute
    user = User.first
    books, figures = Measure.best(collect: false) { user.recommended_books.to_a }
    abort "recommended what was rated" if books.size < 10 || user.ratings.exists?(book: books)
    _, plain = Measure.best(patience: 1, collect: false) { Book.where(id: books.map(&:id)).to_a }
    { **figures, baseline: plain[:seconds] }
  end
end

Measure.report(**Bounds.public_send(ARGV.first, Integer(ARGV.last)))
