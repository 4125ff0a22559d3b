# frozen_string_literal: true

RSpec.describe "Time in plain Ruby" do
  def fit(events, **options) = Planted.dataset(events).fit(**options)

  def timeless(events) = Recommendable::Dataset.new(events.map { _1.first(2) }).fit

  def ids(list) = list.map(&:first)

  describe "order" do
    let(:model) { fit(Planted.sequence) }

    it "finds a planted sequence, for visits and for users who come back" do
      expect([[10, 30], [30, 10]].map { ids(model.recommend_for(_1, limit: 1)) }).to eq([[31], [11]])
      last_books = Planted.sequence.group_by(&:first).transform_values { _1.last[1] }
      expect(last_books).to all(satisfy { |user, book| ids(model.recommend(user, limit: 1)) == [(book % 60) + 1] })
      backtest = fit(Planted.sequence(users: 600)).time[:backtest]
      expect(backtest.values_at(:returning, :visiting)).to all(satisfy { _1[:ndcg] > 1.2 * _1[:timeless] })
    end

    it "explains a score by the user's items" do
      book, score = model.recommend(1).first
      shares = model.explain(1, book)
      expect(shares.keys.first).to eq(Planted.sequence[11][1])
      expect(shares.values.sum + model.trend_share(1, book)).to be_within(1e-6).of(score)
    end

    it "goes by the order of the rows within one moment" do
      by_day = Planted.sequence.map { |user, book, second| [user, book, second - (second % Planted::DAY)] }
      backwards = by_day.reverse.map { |user, book, second| [user, book, (2 * Planted::START) - second + 1e9] }
      expect([by_day, backwards].map { ids(fit(_1).recommend_for([30], limit: 1)) }).to eq([[31], [29]])
    end

    it "learns no order from rows with no times, or all of one time" do
      plain = timeless(Planted.sequence)
      imported = fit(Planted.sequence.map { |user, book| [user, book, Planted::START] }, recency: 1)
      expect([plain.time, imported.time]).to eq([nil, nil])
      expect([plain.recommend_for([30, 10]),
              imported.recommend_for([10, 30])]).to all(eq(plain.recommend_for([10, 30])))
      expect(plain.trending_items).to eq(plain.popular_items)
    end

    it "rests no directed list on one person, however often they repeat themselves" do
      loner = (0...40).map { [999, 101 + (_1 % 2), Planted::START + (_1 * 60)] }
      after_secret = lambda { |**options|
        fit(Planted.sequence + loner, recency: 1, **options).recommend_for([101], fallback: false)
      }
      expect([after_secret.call, ids(after_secret.call(min_overlap: 1))]).to eq([[], [102]])
    end

    it "takes a dislike as no step in a sequence" do
      rows = Planted.sequence.map { |user, book, second| [user, book, 5, second] }
      rows += [[999, 10, 5, Planted::START], [999, 30, 1, Planted::START + 1]]
      model = Recommendable::Dataset.new(rows, range: 1..5).fit
      expect(ids(model.recommend(999, limit: 3))).to start_with(11).and all(be < 20)
    end

    it "gives the same lists on any number of threads" do
      lists = [1, 3].map do |threads|
        Recommendable.config.threads = threads
        fit(Planted.sequence + Planted.repeats(users: 50)).then { [_1.time, _1.recommend(1, include_seen: true)] }
      end
      expect(lists.uniq.size).to eq(1)
    end
  end

  describe "trends" do
    let(:events) { Planted.trend }
    let(:model) { fit(events) }

    it "finds a planted trend, and keeps popularity for all time" do
      expect(ids(model.trending_items(limit: 5))).to match_array(6..10)
      expect(ids(model.popular_items(limit: 5))).to match_array(1..5)
      expect(ids(model.recommend_for(20..30, limit: 5))).to match_array(6..10)
      expect(model.time.dig(:backtest, :returning)).to satisfy { _1[:ndcg] > 1.5 * _1[:timeless] }
    end

    it "does nearly as well as the trending list where users pick whatever is hot" do
      chosen = fit(Planted.fads).time
      expect(chosen.dig(:returning, :crowd)).to be > 0.05
      expect(chosen.dig(:backtest, :returning)).to satisfy { _1[:ndcg] > 0.9 * _1[:trending] }
    end

    it "ranks by picks that fade over a thirty-second of the median age" do
      picks = [[1, :old, 0], [2, :old, 0], [3, :old, 32], [1, :new, 63], [2, :new, 64], [2, :new, 1]]
      expect(fit(picks).trending_items).to list({ new: 1, old: 2**(-32 / 1.96875) / (1 + (2**(-1 / 1.96875))) })
    end

    it "fills a list with what is trending, unless trends are off" do
      expect(ids(model.recommend(:nobody))).to eq(ids(model.trending_items))
      expect(ids(fit(events, trend: false).recommend(:nobody))).to eq(ids(model.popular_items))
      expect(model.recommend(:nobody, fallback: false)).to be_empty
    end

    it "offers the trend's share of each score apart" do
      shares = model.recommend(1, limit: 20).map do |book, score|
        expect(model.explain(1, book).values.sum + model.trend_share(1, book)).to be_within(1e-6).of(score)
        model.trend_share(1, book)
      end
      expect(shares.max).to be_positive
    end

    it "is moved neither by one eager user, nor by a row from the future, nor by rows with no time" do
      now = events.map(&:last).max
      odd = [*Array.new(500) { [1, 50, now - (_1 * 60)] }, [2, 51, now * 2], *(1..200).map { [_1, 52, nil] }]
      expect(ids(fit(events + odd).trending_items(limit: 5))).to match_array(6..10)
    end

    it "assumes no unit of time" do
      lists = [1, 1000, 1.0 / Planted::DAY].map do |unit|
        ids(fit(events.map { |user, book, second| [user, book, second * unit] }).trending_items)
      end
      expect(lists.uniq.size).to eq(1)
    end
  end

  describe "repeats" do
    let(:model) { fit(Planted.repeats) }

    it "puts a user's staple first, alone or among new items" do
      own = Planted.repeats.select { _1.first == 7 }.map { _1[1] }.uniq
      expect(ids(model.repeat_items(7))).to start_with(Planted.staple(7)).and match_array(own)
      expect(ids(model.recommend(7, include_seen: true, limit: 15))).to start_with(Planted.staple(7))
      expect(ids(model.recommend(7, include_seen: true, limit: 15)) - own).not_to be_empty
      expect(model.time.dig(:backtest, :repeats)).to satisfy { _1[:ndcg] > 2 * _1[:popular] }
    end

    it "weighs visits by how many ago they were, and items by how often anyone repeats them" do
      picks = [[1, :tea, 1], [1, :tea, 1], [1, :jam, 1], [1, :tea, 2], [1, :egg, 3], [2, :egg, 1]]
      ago = [0, 1, 2].map { 2**(-_1 / 16.0) }
      rate = ->(repeats, all) { ((repeats + 2.0) / ((all + 10) * 0.2))**0.25 }
      expected = { tea: (ago[1] + ago[2]) * rate[1, 2], egg: ago[0] * rate[0, 2], jam: ago[2] * rate[0, 1] }
      expect(fit(picks).repeat_items(1)).to list(expected.transform_values { _1 / (1 + ago.sum) })
    end

    it "leaves out what was returned, and what is not asked for" do
      rows = [[1, :tea, 2, 1], [1, :jam, 1, 2], [1, :tea, -2, 3], [1, :egg, 1, 4], [2, :ham, 1, 1]]
      model = Recommendable::Dataset.new(rows, feedback: :implicit).fit
      expect([{}, { exclude: [:egg] }, { among: %i[egg ham] }].map { ids(model.repeat_items(1, **_1)) })
        .to eq([%i[egg jam], %i[jam], %i[egg]])
      expect(model.repeat_items(:nobody)).to be_empty
    end

    it "scores seen items as new ones where nobody repeats, or repeats are off" do
      off = { recency: false, trend: false }
      [[Planted.sequence, off], [Planted.repeats, { **off, repeats: false }]].each do |events, options|
        expect(fit(events, **options).recommend(1, include_seen: true, fallback: false))
          .to eq(timeless(events).recommend(1, include_seen: true, fallback: false))
      end
    end
  end

  describe "the choice" do
    (1..3).each do |seed|
      it "scores shuffled data as if it had no times, with seed #{seed}" do
        events = Planted.shuffled(Planted.sequence(users: 1000, seed:), seed:)
        model = fit(events)
        expect(model.time.values_at(:returning, :visiting)).to all(include(recency: 0.0, trend: nil))
        plain = timeless(events)
        expect((1..20).map { model.recommend(_1) }).to eq((1..20).map { plain.recommend(_1) })
      end
    end

    it "can be pinned or turned off, one part at a time" do
      mix = ->(**options) { fit(Planted.sequence, **options).time[:returning].values_at(:recency, :trend) }
      expect(mix.call(recency: 0.125, trend: 14 * Planted::DAY)).to eq([0.125, 14 * Planted::DAY])
      expect(mix.call(recency: false, trend: false)).to eq([0, nil])
      expect(mix.call(trend: 3600)).to match([be_positive, 3600])
    end

    it "keeps to the timeless scores where too few users came back" do
      expect(fit(Planted.sequence(users: 20)).time).to include(returning: include(recency: 0.0), backtest: {})
    end

    it "is made only for ridge, though every algorithm has trending and repeat items" do
      model = fit(Planted.trend, algorithm: :item_knn)
      expect(model.time).to include(returning: include(trend: nil), backtest: {})
      expect([model.trending_items, model.repeat_items(1)]).to eq(fit(Planted.trend).then do
                                                                    [_1.trending_items, _1.repeat_items(1)]
                                                                  end)
    end

    it "refuses other values" do
      [{ recency: true }, { recency: 4 }, { trend: 0 }, { trend: "week" }, { repeats: 1 }].each do |options|
        expect do
          fit([[1, 1, 1]], **options)
        end.to raise_error(Recommendable::OptionError, /#{options.keys.first}: must be/)
      end
    end
  end
end
