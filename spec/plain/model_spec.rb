# frozen_string_literal: true

RSpec.describe Recommendable::Model do
  def fit(rows, feedback: nil, **options) = Recommendable::Dataset.new(rows, **{ feedback: }.compact).fit(**options)

  # Item 1 goes with item 2, and item 3 with item 4.
  def pairs(score) = (1..20).flat_map { |user| (user.odd? ? [1, 2] : [3, 4]).map { [user, _1, score] } }

  it "solves the ridge regression" do
    # Every user has 16 items, so a weight of 1/4. Then G is 5 throughout, and (15 × 5 + 1.5 × 5 + λ) w = 5.
    rows = (1..20).to_a.product((1..16).to_a)
    expect(fit(rows, regularization: 17.5).recommend_for([1], limit: 20).sort).to list((2..16).to_h { [_1, 0.05] })
  end

  it "sums similarities for :item_knn, weighted by the user's stars" do
    rows = Library.rows(Library::CLASSIC)
    lists = Recommendable::Dataset.new(rows).similar_items(metric: :cosine, min_overlap: 1)
    expected = { 1 => 1, 2 => 1 / 3r, 3 => 2 / 3r }.sum { |item, weight| weight * lists[item].to_h.fetch(4, 0) }
    model = fit(rows, algorithm: :item_knn, metric: :cosine, min_overlap: 1)
    expect(model.recommend(1).to_h[4]).to be_within(1e-6).of(expected)
  end

  it "damps amounts" do
    scores = fit(pairs(1) + [[99, 1, 10_000], [99, 3, 1]], feedback: :implicit).recommend(99).to_h
    expect(scores[2] / scores[4]).to be_between(2, 5)
  end

  [[0, 1], [-1, 1], [1.5, 5], [10, 100]].each do |low, high|
    it "tells dislikes from likes with scores of #{low} and #{high}" do
      expect(fit(pairs(high) + [[99, 1, low], [99, 3, high]]).recommend(99, fallback: false).map(&:first)).to eq([4])
    end
  end

  it "takes four stars for a like even if nobody gives fewer" do
    expect(fit(pairs(5) + [[99, 1, 4]]).recommend(99, fallback: false).map(&:first)).to eq([2])
  end

  it "lets no stray score set the scale" do
    rows = (0..29).flat_map { |copy| pairs(5).map { |user, *rest| [user + (100 * copy), *rest] } }
    model = fit(rows + [[98, 8, 9], [98, 9, -1], [99, 1, 1], [99, 3, 3]])
    expect(model.recommend(99, fallback: false).map(&:first)).to eq([4])
  end

  it "takes a long scale with most scores at the bottom for amounts" do
    expect(fit(pairs(3) + [[98, 9, 5000], [99, 1, 2]]).recommend(99, fallback: false).map(&:first)).to eq([2])
  end

  it "fills a list last with what a user's dislikes speak against" do
    expect(fit(pairs(5) + [[98, 2, 5], [99, 1, 1]]).recommend(99).map(&:first)).to eq([3, 4, 2])
  end

  it "takes zeros for unrated where they outnumber every real score" do
    rows = pairs(0) + (1..5).map { [50, 50 + _1, _1] } + [[99, 1, 0]]
    expect(fit(rows).recommend(99, fallback: false).map(&:first)).to eq([2])
  end

  %i[ridge item_knn user_knn als].each do |algorithm|
    it "needs min_overlap co-raters with #{algorithm}" do
      rows = [[1, 1], [1, 2], [2, 1], [3, 5]]
      lists = [1, 2].map { fit(rows, algorithm:, min_overlap: _1).recommend(2, fallback: false).map(&:first) }
      expect(lists).to match([start_with(2), be_empty])
    end
  end

  it "steers by the most recent ratings of a long history" do
    rows = pairs(5).map { [*_1, 0] } + [[99, 1, 5, 1], [99, 3, 5, 9]] + (100..599).map { [99, _1, 5, 5] }
    expect(fit(rows, min_overlap: 2).recommend(99, fallback: false).map(&:first)).to eq([4])
  end

  it "takes among, exclude and include_seen, and counts an unscored row as seen" do
    model = fit(pairs(5) + [[99, 1, 5], [99, 3, nil]])
    requests = [{}, { among: 4..5 }, { exclude: [2] }, { include_seen: true, exclude: [1] }]
    lists = requests.map { model.recommend(99, **_1).map(&:first) }
    expect(lists).to eq([[2, 4], [4, 5], [4], [2, 3, 4]])
  end

  it "stays finite and in range on constant and huge scores" do
    scales = [[0.1, 0.1], [1e8, 1e8 + 1], [0, 0], [-1e40, 1e40]]
    scales.product(Recommendable::Options.rule(:model, :algorithm)) do |(low, high), algorithm|
      model = fit(pairs(high) + [[99, 1, low], [99, 3, high]], algorithm:)
      expect(model.recommend(99).map(&:last)).to all(be_finite).and have_attributes(size: 2)
      expect(model.predict_all(99, [2, 4, :unknown, nil])).to all(be_between(low, high))
    end
  end

  it "gives the same model with any number of threads" do
    random = Random.new(1)
    rows = Array.new(20_000) { [random.rand(3000), random.rand(600), random.rand(1..5)] }
    results = [1, 3].map do |threads|
      Recommendable.config.threads = threads
      %i[ridge als].map { fit(rows, algorithm: _1) }.map { [_1.recommend(1), _1.predict(1, 1)] }
    end
    expect(results.uniq.size).to eq(1)
  end

  it "finds the sequels of Star Wars in MovieLens" do
    data = Recommendable::Dataset.read(public_data("ml-latest-small/ratings.csv"))
    after_star_wars = ->(limit, **options) { data.fit(**options).recommend_for([260], limit:).map(&:first) }
    expect(after_star_wars.call(2, recency: false, trend: false)).to contain_exactly(1196, 1210)
    expect(after_star_wars.call(3)).to include(1196, 1210)
  end
end
