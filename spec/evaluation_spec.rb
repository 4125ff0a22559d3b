# frozen_string_literal: true

RSpec.describe "Evaluation" do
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

  it "says why it cannot evaluate" do
    expect { Recommendable.evaluate(train: dataset([[1, 1]]), test: dataset([%w[1 1]])) }
      .to raise_error(Recommendable::InputError, /share no item/)
    expect { Recommendable.evaluate(groups, split: :time) }
      .to raise_error(Recommendable::InputError, /needs ratings with different timestamps/)
    expect { Recommendable.evaluate(dataset([])) }.to raise_error(Recommendable::InputError, /nothing to evaluate on/)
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
      result = Recommendable.tune(groups, budget: 0.5) { sleep 0.5 }
      expect(result).to have_attributes(options: {}, trials: have_attributes(size: 1), complete: false)
      expect { Recommendable.tune(groups, budget: 0) }.to raise_error(Recommendable::OptionError, /too short/)
    end
  end
end
