# frozen_string_literal: true

require "active_job"

RSpec.describe "Time in Rails" do
  include Library

  def shop(events, columns: { created_at: :datetime, updated_at: :datetime }, **options, &block)
    table :users, shop_id: :integer
    table :books, title: :string, shop_id: :integer
    table :ratings, user_id: :bigint, book_id: :bigint, stars: :integer, **columns
    model(:Book)
    model(:Rating) { belongs_to :book }
    model(:User) { has_many :ratings }
    User.has_many :books, through: :ratings
    User.acts_as_recommendable(:books, **options, &block)
    add Book, 1..Planted::BOOKS
    record(events, time: columns.keys.first)
  end

  def record(events, time: :created_at)
    add User, events.map(&:first)
    value = Rating.columns_hash[time.to_s].type == :datetime ? Time.method(:at) : :itself.to_proc
    Rating.insert_all(events.map { |user_id, book_id, second| { user_id:, book_id:, time => value[second] } })
  end

  def scores(list) = scored(list, :recommendation_score)

  def after(*books) = Book.recommended_for(books).first.id

  on_databases do
    it "recommends what comes next, as plain Ruby does, in three queries" do
      shop Planted.sequence
      Recommendable.recompute
      model = Planted.dataset(Planted.sequence).fit
      expect([after(10, 30), after(30, 10)]).to eq([31, 11])
      expect(scores(Book.recommended_for([30, 10]))).to list(model.recommend_for([30, 10]))
      expect(scores(reader = user(1).recommended_books)).to list(model.recommend(1))

      expect(user(1).explain_recommendation(reader.first).transform_keys(&:id)).to eq(model.explain(1, reader.first.id))
      reader = user(1)
      expect([{}, { include_seen: true }].map do |request|
               queries do
                 reader.recommended_books(**request).to_a
               end.size
             end).to eq([3, 3])
    end

    it "takes no order from a relation that has none" do
      shop Planted.sequence
      Recommendable.recompute
      cart = Book.where(id: [10, 30])
      expect(%i[asc desc].map { Book.recommended_for(cart.order(id: _1)).first.id }).to eq([31, 11])
      expect(Book.recommended_for(cart).limit(4).ids).to contain_exactly(9, 11, 29, 31)
    end

    it "goes by created_at, which a backfill leaves alone, unless timestamp: says otherwise" do
      shop Planted.sequence
      backwards = Rating.order(:created_at, :id).ids.reverse.each_with_index
      Rating.upsert_all(backwards.map { |id, place| { id:, updated_at: Time.at(Planted::START + (place * 9000)) } })
      { nil => 31, updated_at: 29 }.each do |timestamp, book|
        User.acts_as_recommendable(:books, timestamp:)
        Recommendable.recompute
        expect(after(30)).to eq(book)
      end
      User.acts_as_recommendable(:books, timestamp: false)
      expect(Recommendable.recompute.first.time).to be_nil
      expect(status).to include("order and trends play no part")
    end

    it "goes by the key within one moment, however the rows lie and are cut" do
      by_day = Planted.sequence.map { |user, book, second| [user, book, second - (second % Planted::DAY)] }
      shop by_day
      Rating.where("id % 3 = 1").update_all(stars: 1)
      Recommendable.config.batch_size = 500
      Recommendable.recompute
      expect(scores(Book.recommended_for([30]))).to list(Planted.dataset(by_day).fit.recommend_for([30]))
    end

    it "takes numbers for times" do
      shop Planted.trend, columns: { at: :bigint }, timestamp: :at
      Recommendable.recompute
      expect(Book.trending_items.limit(5).ids).to match_array(6..10)
    end

    it "has one mix for a visit in progress, and one for a user who comes back" do
      tastes = Planted.shuffled(Planted.sequence(users: 900))
      visits = tastes.flat_map { |user, book, second| [[user, book, second], [user, book + 100, second + 60]] }
      shop visits
      add Book, 101..160
      expect(Recommendable.recompute.first.time).to satisfy { _1[:visiting][:recency] > _1[:returning][:recency] }
      record [[1001, 10, Time.now.to_i - 120], [1001, 30, Time.now.to_i - 60]]
      during = scores(user(1001).recommended_books)
      Rating.where(user_id: 1001).find_each { _1.update_columns(created_at: _1.created_at - 2.hours) }
      expect(during).to list(scores(Book.recommended_for([10, 30])))
      expect(scores(user(1001).recommended_books).first.last).not_to be_within(1e-4).of(during.first.last)
      expect(status).to include("for returning users, ", "for visits in progress, newer ratings count")
    end

    it "lists and fills with trending books, within scopes and candidates" do
      shop Planted.trend, candidates: -> { Book.where.not(id: 6) }
      Recommendable.recompute
      add User, [999]
      expect([Book.trending_items, user(999).recommended_books].map { _1.limit(4).ids }).to all(match_array(7..10))
      expect(Book.where(id: [1, 7]).trending_items.ids).to eq([7, 1])
      expect(Book.popular_items.limit(5).ids).to match_array(1..5)

      book = user(1).recommended_books.first
      expect(user(1).explain_recommendation(book).values.sum + user(1).trend_share(book))
        .to be_within(1e-3).of(book.recommendation_score)
    end

    it "keeps each tenant's trend apart" do
      earlier = Planted.trend.map { |user, book, second| [user + 1000, ((book + 9) % 60) + 101, second - 1e8] }
      shop Planted.trend + earlier, tenant: :shop_id
      add Book, 101..160
      { User => 1000, Book => 100 }.each do |model, last|
        model.update_all("shop_id = CASE WHEN id > #{last} THEN 2 ELSE 1 END")
      end
      Recommendable.recompute
      expect([1, 2].map { Book.trending_items(tenant: _1).limit(5).ids.sort }).to eq([[*6..10], [*116..120]])
    end

    {
      "ratings" => nil, "a signal" => proc { signal :books }, "a logarithm" => proc { signal :books, scale: :log },
      "a signal that fades" => proc { signal :books, half_life: 50.years }, "likes" => proc { likes :books }
    }.each do |name, block|
      it "finds repeats and their order in #{name}" do
        shop(Planted.repeats, &block)
        Recommendable.recompute
        expected = Planted.dataset(Planted.repeats).fit(recency: false, trend: false).repeat_items(7)
        expect(user(7).repeat_books.ids).to start_with(Planted.staple(7)).and match_array(expected.map(&:first))
        expect(user(7).recommended_books(include_seen: true).first.id).to eq(Planted.staple(7))

        record((1..30).map { [7, 60, Time.now.to_i - (_1 * Planted::DAY)] })
        expect([user(7).repeat_items.first.id,
                user(7).repeat_books(exclude: [60]).first.id]).to eq([60, Planted.staple(7)])
      end
    end

    it "adds up a logarithm over a pair's visits" do
      shop([[1, 1, 0], [1, 1, 9000], [1, 1, 9001], [1, 2, 0]], min_overlap: 1, metric: :euclidean) do
        signal :books, scale: :log
      end
      expect(book(1).similarity_to(book(2))).to be_within(1e-6).of(1 / (1 + Math.log(4) - Math.log(2)))
    end

    it "still places an unrated book by its content" do
      shop(Planted.sequence) { text :title }
      add Book, [61]
      Book.where(id: [30, 61]).update_all(title: "Whales")
      Recommendable.recompute
      expect(Book.recommended_for([10, 30]).ids).to start_with(31).and include(61)
    end

    it "makes the same build in jobs, and keeps no timeline" do
      shop Planted.sequence + Planted.repeats(users: 50), shards: 2
      lists = -> { [Recommendable.status.first.time, scores(user(1).recommended_books(include_seen: true))] }
      Recommendable.recompute
      expected = lists.call
      ActiveJob::Base.logger = Logger.new(nil)
      %w[Recompute Build Shard].each { Recommendable.const_get("#{_1}Job").queue_adapter = :inline }
      Recommendable::RecomputeJob.perform_now
      expect([lists.call, Recommendable.status.first.backtests.size]).to eq([expected, 2])
      expect(connection.select_values("SELECT DISTINCT kind FROM recommendable_lists")).not_to include("timeline")
    end

    it "says what it chose and how that did, and keeps the last 30 figures" do
      shop Planted.trend, build: :recommendations, trend: 14.days
      first = Recommendable.recompute.first
      expect(status).to include("items are lifted (a pick counts half after 14 days)")
        .and match(/backtest of returning users, on \d+ users: nDCG@10 0\.\d+, against .* trending .* popular/)

      earlier = Array.new(30) { { built_at: _1.to_s } }
      store.builds.update({ token: first.token }, details: first.details.merge(backtests: earlier).to_json)
      expect(Recommendable.recompute.first.backtests).to match([*earlier.drop(1), include(first.time[:backtest])])
    end

    it "evaluates by time, for signals too" do
      shop(Planted.trend) { signal :books }
      figures = Recommendable.evaluate
      expect([figures.split, figures.trending.ndcg]).to match([:time, be > 2 * figures.baseline.ndcg])
      expect(Recommendable.evaluate(split: :last).users).to eq(300)
    end

    it "has only popularity and repeats with the SQL engine" do
      shop Planted.repeats, engine: :sql
      Recommendable.recompute
      expect([Book.trending_items.ids,
              user(7).repeat_books.first.id]).to eq([Book.popular_items.ids, Planted.staple(7)])
      expect { User.acts_as_recommendable(:books, engine: :sql, trend: 1.day) }.to raise_error(/cannot do trend/)
    end
  end
end
