# frozen_string_literal: true

RSpec.describe "Reading the rows as they are now" do
  include Agreement
  include Library

  on_databases do
    it "needs no build, and counts a new rating at once" do
      library(metric: :pearson)
      rate Library::CLASSIC
      expect(scored(book(1).similar_books(live: true))).to list({ 3 => 0.718787, 2 => 0.513436, 4 => 0.140028 })
      expect(scored(user(1).similar_users(live: true))).to list({ 3 => 0.751921, 2 => 0.157419 })
      add Book, [7]
      expect([3, 2].map { [_1, user(1).similarity_to(user(_1))] }).to list({ 3 => 0.778851, 2 => 0.250113 })
      rate 1 => { 7 => 5 }
      expect(book(7).similar_books(live: true).where(id: ..3).ids).to eq([2, 3, 1])
    end

    Recommendable::Options.rule(:similarity, :metric).product(%i[zero ignore]).each do |metric, missing|
      it "agrees with a build for #{metric} with missing: #{missing}" do
        library(metric:, missing:, min_score: -1.5, build: %i[similar_items similar_users])
        # Sparse books, whose neighborhoods are read by key, and three that everyone has.
        rate random_ratings(40, 60, density: 0.05)
        rate random_ratings(20, 3, density: 1, seed: 2)
        Rating.insert_all([{ user_id: 999, book_id: 5, stars: 5 }, { user_id: 1, book_id: 999, stars: 5 }])
        Recommendable.recompute
        [*Book.where(id: [1, 5, 9, 20, 33]), user(1), user(30)].each do |record|
          name = :"similar_#{record.class.table_name}"
          expected = scored(record.public_send(name).limit(100))
          expect(scored(record.public_send(name, live: true).limit(100))).to list(expected)
          expected.last(1).each { |id, score| expect(record.similarity_to(id)).to be_within(1e-6).of(score) }
        end
      end
    end

    it "gives a pair its score whatever its sign, 0 with nothing in common, and 1 with itself" do
      library(metric: :pearson)
      rate Library::CLASSIC
      expect([5, 6, 1].map { book(1).similarity_to(book(_1)) }).to match([be_within(1e-5).of(-0.804400), 0.0, 1.0])
      expect([Book.new.similarity_to(book(1)), book(1).similarity_to(404)]).to eq([0.0, 0.0])
      expect(Book.new.similar_books(live: true)).to be_empty
      expect { book(1).similarity_to(user(1)) }.to raise_error(Recommendable::OptionError, /must be Book records/)
    end

    it "keeps to min_overlap: and candidates:" do
      library(metric: :cosine, min_overlap: 2, candidates: -> { Book.where.not(id: 3) })
      rate Library::CLASSIC
      expect([book(1).similar_books(live: true).ids, book(1).similarity_to(4)]).to eq([[2], 0.0])
    end
  end
end
