# frozen_string_literal: true

RSpec.describe "Evaluating by time" do
  let(:events) { Planted.sequence }
  let(:data) { Planted.dataset(events) }

  # Returns the figures, and each [user, list, given] that was scored.
  def evaluate(*source, **options)
    answers = []
    [Recommendable.evaluate(*source, **options) { |*answer| answers << answer }, answers]
  end

  def ndcg(list, wanted)
    gain = ->(place) { 1 / Math.log2(place + 2) }
    list.each_index.select { wanted.include?(list[_1]) }.sum(&gain) / (0...[wanted.size, 10].min).sum(&gain)
  end

  it "is the default where there are times, with trending as a second baseline" do
    figures = Recommendable.evaluate(Planted.dataset(Planted.trend))
    expect(figures.split).to eq(:time)
    expect(figures.trending.ndcg).to be > 2 * figures.baseline.ndcg
    expect(figures.to_s).to include("the latest ratings", "trending")

    untimed = Recommendable.evaluate(Recommendable::Dataset.new(events.map { _1.first(2) }))
    expect([untimed.split, untimed.trending]).to eq([:random, nil])
  end

  it "is not the default where nobody comes back, as with orders" do
    orders = events.map { |user, book, second| ["#{user} on day #{second / Planted::DAY}", book, second] }
    figures = Recommendable.evaluate(Planted.dataset(orders))
    expect(figures.split).to eq(:random)
    expect(figures.ndcg).to be > 3 * figures.trending.ndcg
  end

  it "tunes by time too" do
    result = Recommendable.tune(data, budget: 60, algorithm: :popular, max_users: 50)
    expect(result.options).to include(algorithm: :ridge)
    expect(result.ndcg).to be > Recommendable.tune(data, budget: 60, recency: false, max_users: 50).ndcg
  end

  it "holds out each user's last event, or last visit" do
    expect(%i[last last_visit].map { |split| data.split(split:).map(&:size) }).to eq([[3300, 300], [2700, 900]])
    figures, answers = evaluate(data, split: :last)
    last_books = events.to_h { _1.first(2) }
    expect(figures.ndcg).to be_within(1e-9).of(answers.sum do |user, list|
                                                 ndcg(list, [last_books[user]])
                                               end / 300).and be > 0.95
  end

  it "learns from neither of a user's last two events, as the papers do" do
    secret = (1..300).flat_map { [[_1, 101, Planted::START * 2], [_1, 102, (Planted::START * 2) + 1]] }
    others = (301..320).flat_map { [[_1, 1, 1], [_1, 2, 2], [_1, 3, 3]] }
    _figures, answers = evaluate(Planted.dataset(events + secret + others), split: :last, k: 100)
    expect(answers.flat_map { _1[1] }.uniq).to include(1).and all(be < 101)
  end

  it "asks for one later event, or one later visit, given all before it" do
    cut = events.map(&:last).sort[2879]
    later = events.select { _1.last > cut }.group_by(&:first).transform_values { |own| own.map { _1[1] } }
    { next_item: 1, next_visit: 3 }.each do |predict, length|
      figures, answers = evaluate(data, predict:)
      gains = answers.map { |user, list, given| ndcg(list, later[user][given, length]) }
      expect(figures.ndcg).to be_within(1e-9).of(gains.sum / gains.size)
      expect(answers.map(&:last).uniq.size).to be > 1
    end
  end

  it "tells what kind of split two datasets are, to choose the mix on one like it" do
    kinds = %i[random time last last_visit]
    expect(kinds.map do |split|
             Recommendable.evaluate(**%i[train test].zip(data.split(split:)).to_h).split
           end).to eq(kinds)
  end

  it "chooses the mix without the test side" do
    train, = data.split(split: :time)
    lists = [events, Planted.shuffled(events)].map do |all|
      test = Planted.dataset(all.map { |user, book| [user, book, Planted::START * 2] })
      evaluate(train:, test:).last
    end
    expect(lists.uniq.size).to eq(1)
  end

  it "says so where it needs times" do
    untimed = Recommendable::Dataset.new(events.map { _1.first(2) })
    [{ split: :last }, { split: :last_visit }, { predict: :next_item }].each do |options|
      expect { Recommendable.evaluate(untimed, **options) }.to raise_error(Recommendable::InputError, /timestamps/)
    end
  end
end
