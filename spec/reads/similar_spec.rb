# frozen_string_literal: true

RSpec.describe "Similar items and users" do
  include Library

  on_databases do
    it "gives the original plugin's answers, with N counting records that have no ratings" do
      library(metric: :pearson)
      rate Library::CLASSIC
      Recommendable.recompute
      expect(scored(user(1).similar_users)).to list({ 3 => 0.751921, 2 => 0.157419 })
      expect(scored(book(1).similar_books)).to list({ 3 => 0.718787, 2 => 0.513436, 4 => 0.140028 })
      expect(book(1).similar_items).to eq(book(1).similar_books.to_a)

      add Book, [7]
      Recommendable.recompute
      expect(scored(user(1).similar_users)).to list({ 3 => 0.778851, 2 => 0.250113 })
    end

    it "gives the same lists as a Dataset, whatever the batch size and the gaps between keys" do
      library(stars: :float, neighbors: 5)
      random = Random.new(2)
      ratings = (1..30).index_with { (1..20).to_a.sample(8, random:).index_with { random.rand(1..20) / 4.0 } }
      rate ratings
      Rating.where("id % 7 = 0").update_all("id = id + 1000000000")
      expected = Recommendable::Dataset.new(Library.rows(ratings)).similar_items(neighbors: 5, min_overlap: 1).to_h

      [1, 7, 1000].each do |size|
        Recommendable.config.batch_size = size
        expect(Recommendable.recompute.first.counts).to include(rows: 240, ratings: 240)
        expect(Book.all.to_h { [_1.id, scored(_1.similar_books)] }).to eq(expected)
      end
    end

    it "makes no record for a rating" do
      library
      rate Library::CLASSIC
      instantiated = []
      ActiveSupport::Notifications.subscribed(->(event) { instantiated << event }, "instantiation.active_record") do
        Recommendable.recompute
      end
      expect(instantiated).to be_empty
    end

    it "reads in two queries" do
      library(metric: :cosine)
      ladder 15
      Recommendable.recompute
      first = book(1)
      expect(queries { first.similar_books.to_a }.size).to eq(2)
      expect(queries { first.similar_books.where(genre: nil).to_a }.size).to eq(2)
    end

    it "gives many items their lists in three queries, each with its own scores" do
      library(metric: :cosine, limit: 3)
      ladder 12
      add Book, [99]
      Recommendable.recompute
      Book.delete(2)
      books = Book.order(id: :desc).to_a
      lists = nil
      expect(queries { lists = Book.similar_items_for(books) }.size).to eq(3)
      expect(lists.map { |book, list| [book, scored(list)] }).to eq(books.map { [_1, scored(_1.similar_books)] })
      narrowed = Book.select(:title).where("id > 5").similar_items_for([book(1)], limit: 2)
      expect(narrowed.values.first.map(&:id)).to eq([6, 7])
    end

    it "tells never built, no ratings and nothing in common apart" do
      library
      add Book, [1]
      expect_absence(/never been built. Run bin.rails recommendable:recompute/, /never built/)
      Recommendable.recompute
      expect_absence(/had no ratings/, /no ratings, so every list is empty/)
      rate 1 => { 1 => 5 }, 2 => { 2 => 5 }
      Recommendable.recompute
      expect_absence(/nothing in common/, /nothing in common/)
    end

    def expect_absence(logged, reported)
      expect(log { expect(book(1).similar_books).to be_a(ActiveRecord::Relation).and be_empty }).to match(logged)
      expect(status).to match(reported)
    end

    it "has no neighbors for a record that is not saved" do
      library
      expect(Book.new.similar_books).to be_empty
    end

    it "names the generator when the tables are missing" do
      library
      add Book, [1]
      CreateRecommendableTables.migrate(:down)
      [-> { book(1).similar_books.load }, -> { Recommendable.recompute }, -> { Recommendable.status }].each do |call|
        expect(&call).to raise_error(Recommendable::NotInstalledError, /generate recommendable:install/)
      end
    end

    it "builds only the parts that are asked for" do
      library(build: [:similar_items])
      rate Library::CLASSIC
      expect(Recommendable.recompute.first.parts).to eq([:similar_items])
      expect { user(1).similar_users }.to raise_error(Recommendable::OptionError, /build: leaves out :similar_users/)
    end

    it "stores a list of more than 64 KB" do
      library
      Recommendable.recompute
      store.lists.insert(Recommendable.status.first.id, :similar_items, [["1".b, "\xFF".b * 70_000]])
      expect(store.lists.fetch(:similar_items, [1])).to eq("1" => "\xFF".b * 70_000)
    end
  end
end
