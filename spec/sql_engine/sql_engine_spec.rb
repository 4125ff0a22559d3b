# frozen_string_literal: true

RSpec.describe "engine: :sql" do
  include Agreement
  include Library

  def both_engines(**options)
    %i[native sql].map do |engine|
      recommend(engine:, build: %i[similar_items similar_users], **options)
      [Recommendable.recompute.first.counts, stored(:similar_items), stored(:similar_users)]
    end
  end

  def expect_agreement(**options)
    native, sql = both_engines(**options)
    expect(sql.first).to eq(native.first)
    [1, 2].each { expect_same_lists(sql[_1], native[_1]) }
    sql[1]
  end

  on_databases do
    it "gives the original plugin's answers" do
      library(engine: :sql, metric: :pearson)
      rate Library::CLASSIC
      expect(Recommendable.recompute.first.parts).to match_array(%i[similar_items similar_users recommendations])
      expect(scored(book(1).similar_books)).to list({ 3 => 0.718787, 2 => 0.513436, 4 => 0.140028 })
      expect(scored(user(1).similar_users)).to list({ 3 => 0.751921, 2 => 0.157419 })
    end

    [{}, { metric: :pearson, min_score: -1 }, { metric: :cosine, min_overlap: 3, neighbors: 5 },
     { metric: :jaccard, shrinkage: 2.5, min_score: 0.1 }].each do |options|
      it "agrees with the native engine, in several slices, given #{options}" do
        library
        rate random_ratings(30, 130)
        add User, [98, 99]
        expect(expect_agreement(**options).size).to be > 100
      end
    end

    %i[last sum max mean].each do |duplicates|
      it "skips and merges the same rows, keeping the #{duplicates}" do
        library
        [1, 2].each { rate random_ratings(12, 10, seed: _1, density: 0.5) }
        Rating.where(id: ..20).update_all(updated_at: Time.now)
        Rating.insert_all([[nil, 1, 5], [1, nil, 5], [1, 2, nil], [77, 1, 5], [1, 77, 5]].map do |row|
          %i[user_id book_id stars].zip(row).to_h
        end)
        expect_agreement(duplicates:)
        expect(Recommendable.status.first.skipped).to eq(null_key: 2, no_score: 1, orphaned: 2)
      end
    end

    { "a constant" => proc { 0.1 }, "values near 1e8" => proc { 1e8 + _1.rand(3) },
      "zeros and negatives" => proc { _1.rand(-2..2) } }.each do |name, score|
      it "stays finite and right with #{name}" do
        library(stars: :decimal)
        connection.change_column :ratings, :stars, :float, limit: 53
        Rating.reset_column_information
        rate random_ratings(8, 6, density: 1, &score)
        rate 1 => { 7 => 2, 8 => 0 }, 2 => { 7 => 3 }
        %i[pearson cosine].each { expect_agreement(metric: _1, min_score: -1.5) }
      end
    end

    it "multiplies integers as doubles" do
      library
      rate random_ratings(6, 5, density: 0.7) { _1.rand(1..2_000_000_000) }
      expect(expect_agreement(metric: :cosine)).not_to be_empty
    end

    it "copes with no ratings" do
      library(engine: :sql)
      add Book, [1]
      expect(Recommendable.recompute.first.ratings).to eq(0)
      expect([book(1).similar_books, Book.popular_items]).to all(be_empty)
    end

    it "keeps text keys, scopes and tenants" do
      table :profiles, shop_id: :integer
      table :tickers, { id: :string }, shop_id: :integer
      table :holdings, user_id: :integer, ticker_id: :string, sold: :boolean
      model(:Ticker)
      model(:Holding) { belongs_to :ticker }
      model :User do
        self.table_name = "profiles"
        has_many :holdings, -> { where(sold: false) }
        acts_as_recommendable :tickers, through: :holdings, engine: :sql, min_overlap: 1, metric: :jaccard,
                                        tenant: :shop_id
      end
      User.insert_all([{ id: 1, shop_id: 1 }, { id: 2, shop_id: 2 }])
      shops = { "007" => 1, "7" => 1, "a,'b  @rated\\1" => 1, "sold" => 1, "far" => 2 }
      Ticker.insert_all(shops.map { |id, shop_id| { id:, shop_id: } })
      Holding.insert_all([1, 2].product(Ticker.ids).map { { user_id: _1, ticker_id: _2, sold: _2 == "sold" } })
      Recommendable.recompute
      expect(scored(Ticker.find("007").similar_tickers)).to list({ "7" => 1, "a,'b  @rated\\1" => 1 })
      expect(scored(Ticker.find("007").similar_tickers(live: true))).to list({ "7" => 1, "a,'b  @rated\\1" => 1 })
    end

    it "recommends as :item_knn does, with no row of ratings read out" do
      library(algorithm: :item_knn)
      rate random_ratings(20, 15)
      read = -> { [scored(user(1).recommended_books, :recommendation_score), Book.popular_items.ids] }
      Recommendable.recompute
      expected, popular = read.call
      recommend(engine: :sql)
      statements = queries { Recommendable.recompute }.grep(/FROM .ratings./)
      expect(read.call).to match([list(expected), popular])
      expect(statements).to all(match(/GROUP BY|\ASELECT COUNT\(\*\) FROM/))
    end

    it "agrees with the native engine and with live reads on ml-latest-small", :slow do
      rows = CSV.read(public_data("ml-latest-small/ratings.csv")).drop(1)
      library(stars: :float)
      %i[user_id book_id].each { connection.add_index :ratings, _1 }
      rate(rows.group_by { _1[0].to_i }.transform_values { |own| own.to_h { [_1[1].to_i, _1[2].to_f] } })
      lists = expect_agreement
      expect(lists.size).to eq(9724)
      [2571, *Book.ids.sample(20, random: Random.new(1))].each do |id|
        expect_same_list(scored(book(id).similar_books(live: true).limit(100)), lists.fetch(id.to_s))
      end
    end
  end

  on_databases(:postgresql) do
    it "says why it cannot keep to a statement timeout" do
      library(engine: :sql, scope: -> { where("pg_sleep(5) IS NOT NULL AND stars > 0 * random()") })
      rate Library::CLASSIC
      connection.execute("SET statement_timeout = 1000")
      expect { Recommendable.recompute }.to raise_error(Recommendable::LimitError, /reads all ratings.*native engine/m)
    end
  end

  on_databases(:sqlite) do
    { metric: :euclidean, missing: :ignore, search: :partitioned, algorithm: :ridge, build: :predictions, clusters: 5,
      prototypes: 9, shards: 2, vectors: true }.each do |option, value|
      it "refuses #{option}: #{value.inspect} by name" do
        expect { library(engine: :sql, option => value) }
          .to raise_error(Recommendable::OptionError, /engine: :sql cannot do #{option}: #{value.inspect}/)
      end
    end
  end
end
