# frozen_string_literal: true

RSpec.describe "Evaluation" do
  include Clock

  def dataset(rows) = Recommendable::Dataset.new(rows)

  # Ten groups of users, each with twelve items of its own.
  let(:groups) do
    random = Random.new(1)
    picks = (1..300).flat_map { |user| [user].product((0..11).to_a.sample(7, random:)) }
    dataset(picks.map { |user, pick| [user, (user % 10 * 12) + pick, 4 + (pick % 2)] })
  end

  it "matches figures worked out by hand" do
    # Popularity runs a, b, c, d, e. User 1 has seen a and gets b, c, d; user 2 is new and gets a, b, c.
    raters = { a: [1, *10..14], b: [*10..13], c: [*10..12], d: [10, 11], e: [10] }
    train = dataset(raters.flat_map { |item, users| users.product([item]) })
    test = dataset([[1, :b], [1, :d], [1, :e], [1, :new], [2, :b], [14, :e]])
    result = Recommendable.evaluate(train:, test:, k: 3, algorithm: :popular)

    second = 1 / Math.log2(3)
    expected = { ndcg: ((1.5 / (1.5 + second)) + second) / 3, recall: (0.5 + 1) / 3, precision: 1 / 3r,
                 hit_rate: 2 / 3r, coverage: 0.8 }
    expect(result).to have_attributes(users: 3, rmse: nil, **expected.transform_values { be_within(1e-12).of(_1) })
  end

  it "works out errors as by hand, and guesses the mean for its baseline" do
    train = dataset([[1, 1, 2], [2, 1, 4], [2, 2, 3]])
    result = Recommendable.evaluate(train:, test: dataset([[1, 2, 5], [3, 3, 2]]))
    misses = [5 - train.fit.predict(1, 2), 2 - train.fit.predict(3, 3)]
    expect([result.baseline.rmse, result.baseline.mae]).to eq([Math.sqrt(2.5), 1.5])
    expect(result.mae).to be_within(1e-12).of(misses.sum(&:abs) / 2)
  end

  it "matches the published popularity row for Epinions" do
    train, test = %w[train test].map { Recommendable::Dataset.read(public_data("epinions/#{_1}.csv.gz")) }
    expect(Recommendable.evaluate(train:, test:).baseline.ndcg).to be_within(0.002).of(0.045)
  end

  it "splits by seed, losing and sharing nothing" do
    train, test = groups.split(holdout: 0.3)
    expect([train.size + test.size, test.size]).to match([2100, be_within(60).of(630)])
    expect([1, 1, 2].map { Recommendable.evaluate(groups, seed: _1).ndcg }.uniq.size).to eq(2)
  end

  it "holds out the latest ratings" do
    train, test = dataset((1..10).map { [_1 % 2, _1, 5, 100 - _1] }).split(split: :time)
    expect([train.size, test.fit.popular_items.map(&:first)]).to eq([8, [1, 2]])
  end

  it "holds something out when many ratings share the latest time" do
    expect(dataset((1..11).map { [1, _1, 5, _1 > 8 ? 9 : 1] }).split(split: :time).map(&:size)).to eq([8, 3])
  end

  describe "a split by time, where items are bought again" do
    include Orders

    # Fifty users buy items 1 to 5 on days 1 to 5, and item 1 again on day 100. Then ten of them try item 6.
    let(:events) do
      days = [[1, 1], [2, 2], [3, 3], [4, 4], [5, 5], [1, 100]]
      rows = (1..50).to_a.product(days).map { |user, (item, day)| [user, item, 1, day] }
      rows += (1..10).map { [_1, 6, 1, 100] } + [51, 52].product([1, 6], [1], [3])
      rows.map { |*row, day| [*row, Time.utc(2024) + day.days] }
    end

    it "cuts the events before it merges them, and takes no item from before the cut for a hit" do
      train, test = Recommendable::Dataset.new(events, feedback: :implicit).split(split: :time, holdout: 0.19)
      expect(train.fit.popular_items.to_h).to eq(1 => 52, 2 => 50, 3 => 50, 4 => 50, 5 => 50, 6 => 2)
      expect(test.fit.popular_items).to eq([[6, 10]])
    end

    it "takes a later row with no score for no sign that its item was seen" do
      rows = [[1, 1, 5, 1], [2, 1, 5, 1], [2, 2, 5, 1], [1, 2, nil, 8], [1, 2, 5, 9]]
      expect(Recommendable.evaluate(dataset(rows), split: :time, holdout: 0.25).recall).to eq(1)
    end

    on_databases do
      def evaluate = Recommendable.evaluate(Customer, split: :time, holdout: 0.19, k: 1)

      it "does the same for a table, and for signals that fade" do
        shop(score: :quantity, feedback: :implicit)
        buy events
        expect(evaluate).to have_attributes(users: 10, recall: 1)
        Customer.acts_as_recommendable(:products) { signal :products, scale: :log, half_life: 2.days }
        expect(evaluate).to have_attributes(users: 10, recall: 1)
        expect(Recommendable.tune(Customer, split: :time, holdout: 0.19).trials).to be_many
      end
    end
  end

  it "says why it cannot evaluate" do
    expect { Recommendable.evaluate(train: dataset([[1, 1]]), test: dataset([%w[1 one]])) }
      .to raise_error(Recommendable::InputError, /share no item/)
    expect { Recommendable.evaluate(groups, split: :time) }
      .to raise_error(Recommendable::InputError, /needs ratings with different timestamps/)
    expect { Recommendable.evaluate(dataset([])) }.to raise_error(Recommendable::InputError, /nothing to evaluate on/)
  end

  it "keeps the model's own column beside a baseline of the same name" do
    figures = Recommendable::Fitting::Figures
    table = figures.new(algorithm: :trending, ndcg: 0.25, trending: figures.new(ndcg: 0.5)).to_s
    expect(table).to match(/your trending +trending\nnDCG +0\.2500 +0\.5000/)
  end

  it "calls a near tie a tie" do
    figures = Recommendable::Fitting::Figures
    others = { baseline: figures.new(ndcg: 0.097), trending: figures.new(ndcg: 0.2) }
    expect(figures.new(algorithm: :ridge, ndcg: 0.1, **others).to_s)
      .to include("do about as well as showing everyone the most popular items, and worse than the trending ones")
  end

  it "prints a table beside the baseline and the similar-items lists" do
    expect(Recommendable.evaluate(groups).to_s)
      .to include("most popular", "similar items", "of users got at least one", "do better than")
  end

  describe "tuning" do
    it "finds better options than bad ones" do
      result = Recommendable.tune(groups, algorithm: :popular)
      expect(result)
        .to have_attributes(options: include(:algorithm), ndcg: be > 3 * result.previous_ndcg, complete: true)
      expect(Recommendable.evaluate(groups, **result.options).ndcg).to be > 0.5
    end

    it "stops when the time is up" do
      wait = stop_clock
      result = Recommendable.tune(groups, budget: 5) { wait.call(5) }
      expect(result).to have_attributes(options: {}, trials: have_attributes(size: 1), complete: false)
      expect { Recommendable.tune(groups, budget: 0) }.to raise_error(Recommendable::OptionError, /too short/)
    end
  end
end
