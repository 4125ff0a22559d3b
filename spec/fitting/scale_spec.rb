# frozen_string_literal: true

RSpec.describe "What ratings say" do
  include Agreement
  include Library
  include Orders

  def scale(scores, **options)
    data = Recommendable::Dataset.new(scores.each_with_index.map { |score, id| [id, id % 50, score] }, **options)
    Recommendable::Fitting::Fitter.new(data.native, data.settings).scale
  end

  def draw(shares) = shares.flat_map { |score, share| [score] * share * 10 }

  stars = { 1 => 6, 2 => 11, 3 => 26, 4 => 35, 5 => 22 }
  tens = { 1 => 3, 2 => 3, 3 => 3, 4 => 4, 5 => 7, 6 => 12, 7 => 22, 8 => 22, 9 => 14, 10 => 10 }
  {
    "stars" => [stars, { kind: :opinions, high: 5, neutral: 2, liked: 3.5 }],
    "stars with a mark of -1" => [tens.merge(-1 => 25), { kind: :opinions, high: 10, neutral: 3.25 }],
    "stars with a mark of 0" => [tens.merge(0 => 150), { kind: :opinions, neutral: 3.25, unrated: [-1e50, 0] }],
    "thumbs" => [{ -1 => 30, 1 => 70 }, { kind: :opinions, high: 1, neutral: 0 }],
    "quantities to 10" => [(1..10).to_h { [_1, (60.0 / (_1**1.5)).ceil] }, { kind: :amounts, typical: 2 }],
    "quantities to 3" => [{ 1 => 80, 2 => 15, 3 => 5 }, { kind: :amounts, typical: 1 }],
    "prices" => [{ 2.5 => 20, 4.99 => 35, 9.5 => 25, 19 => 12, 45 => 8 }, { kind: :amounts, typical: 4.99 }]
  }.each do |name, (shares, reading)|
    it "reads #{name} the same whatever a hundredth of the rows say" do
      [nil, 0, -1, -500, 0.5, 10, 12, 1000].product([0, -1]) do |odd, end_at|
        scores = draw(shares).sort
        scores.fill(odd, end_at.zero? ? 0 : -(scores.size / 100), scores.size / 100) if odd
        expect(scale(scores)).to include(reading)
      end
    end
  end

  it "takes range: at its word" do
    harsh = draw(1 => 70, 2 => 20, 3 => 5, 4 => 5)
    expect([scale(harsh), scale(harsh, range: 1..5)])
      .to match([include(kind: :amounts), include(kind: :opinions, high: 5, neutral: 2)])
    [{ range: 5..1 }, { range: 1.. }, { range: 1..5, feedback: :implicit }].each do |options|
      expect { scale(harsh, **options) }.to raise_error(Recommendable::OptionError, /range: /)
    end
  end

  it "predicts on the scale, whatever strays and marks there are" do
    rows = (1..100).flat_map { |user| [[user, 1, 9], [user, 2, 2], [user, 3, 7], [user, 4, 10]] }
    marks = (101..160).flat_map { |user| [[user, 1, -1], [user, 2, -1]] }
    model = Recommendable::Dataset.new(rows + marks + [[1, 5, 1000], [999, 2, 2]]).fit
    expect(model.predict_all(:newcomer, [1, 2])).to match([be_within(0.5).of(9), be_within(0.5).of(2)])
    expect(model.recommend(999, fallback: false)).to be_empty
  end

  it "finds Regency china for the Regency cakestand, whatever the wholesalers buy" do
    names = CSV.read(public_data("online-retail/products.csv")).to_h { _1.first(2) }
    lines = Zlib.gunzip(File.binread(public_data("online-retail/lines.csv.gz"))).lines.drop(1).map { _1.split(",") }
    rows = lines.filter_map { |_, customer, code, quantity| [customer, code, quantity.to_i] unless customer.empty? }
    [{}, { feedback: :implicit }].each do |options|
      neighbors = Recommendable::Dataset.new(rows, **options).similar_items["22423"].first(5)
      expect(neighbors.map { |code, _| names[code] }).to all(include("REGENCY"))
    end
  end

  on_databases do
    %i[native sql].each do |engine|
      context "with the #{engine} engine" do
        it "lists no hated item as a neighbor, stored or live, unless a metric is named" do
          library(engine:, min_overlap: nil)
          rate((1..20).index_with { { 1 => 5, 3 => 4 + (_1 % 2), 4 => 1 } }.merge((21..40).index_with({ 5 => 5 })))
          Recommendable.recompute
          expected = { 3 => (5 / Math.sqrt(27)) * 20 / 30 }
          expect([false, true].map { |live| scored(book(1).similar_books(live:)) }).to all(list(expected))
          recommend(engine:, metric: :weighted_pearson)
          Recommendable.recompute
          expect(book(1).similar_books.ids).to eq([4, 3])
        end

        it "lets no wholesaler decide what is similar" do
          shop(engine:, score: :quantity, feedback: :implicit)
          buy (1..30).to_a.product([1, 2], [1]) + (31..60).to_a.product([3], [2])
          buy [[98, 1, 5000], [98, 3, 5000], [99, 1, 900], [99, 3, 900]]
          Recommendable.recompute
          expect([false, true].map { |live| Product.find(1).similar_products(live:).ids }).to all(eq([2]))
        end

        it "ranks popular items by the sum of what their ratings say" do
          library(engine:)
          rate((1..60).index_with { { 1 => 4, 2 => (5 if _1 <= 20), 3 => (1 if _1 <= 50) }.compact })
          rate 1 => { 4 => 1000 }
          Recommendable.recompute
          expect(scored(Book.popular_items, :recommendation_score)).to list({ 1 => 40, 2 => 20, 4 => 1, 3 => 0 })
        end

        it "counts a purchase that was returned for nothing" do
          shop(engine:, score: :quantity, feedback: :implicit)
          buy (1..20).to_a.product([1], [1, -1]) + (1..8).to_a.product([2], [1])
          Recommendable.recompute
          expect(scored(Product.popular_items, :recommendation_score)).to list({ 2 => 8, 1 => 0 })
        end

        it "says how it read the scores" do
          library(engine:)
          rate random_ratings(20, 20)
          Recommendable.recompute
          expect(status).to include("read the scores as opinions from 1 to 5: above 2 is a like")
          Rating.update_all("stars = CASE WHEN id % 10 = 0 THEN 9 ELSE 2 END")
          Recommendable.recompute
          expect(status).to include("read the scores as amounts: 2 is typical")
        end
      end
    end

    it "reads amounts alike in both engines and live, with a build or none" do
      library(min_overlap: nil, feedback: :implicit)
      rate random_ratings(90, 70, density: 0.9) { (1 / _1.rand).floor - 1 }
      live = scored(book(1).similar_books(live: true).limit(100))
      native, sql = %i[native sql].map do |engine|
        recommend(min_overlap: nil, feedback: :implicit, engine:)
        Recommendable.recompute
        [stored(:similar_items), scored(Book.popular_items, :recommendation_score)]
      end
      expect_same_lists(sql.first, native.first)
      expect(sql.last).to list(native.last, within: 1e-4)
      [live, scored(book(1).similar_books(live: true).limit(100))].each { expect_same_list(_1, native.first["1"]) }
    end

    it "lets no stray score decide what is liked" do
      library
      rate((1..250).index_with { { 1 => 5, 2 => 2 } }.merge(999 => { 3 => 10 }))
      Recommendable.recompute
      expect([1, 2].map { User.new.likely_to_like?(_1) }).to eq([true, false])
    end

    it "counts faded ratings as faded in popularity, similar lists and recommendations" do
      shop
      Customer.acts_as_recommendable(:products) { signal :products, half_life: 7.days }
      buy (1..30).to_a.product([1, 2], [1], [90.days.ago]) + (31..35).to_a.product([1, 3], [1], [1.second.ago])
      buy (41..60).to_a.product([4], [1], [21.days.ago])
      Recommendable.recompute
      expect(scored(Product.popular_items, :recommendation_score))
        .to list({ 1 => 5, 3 => 5, 4 => 2.5, 2 => 0 }, within: 0.01)
      expect([Product.find(1).similar_products.ids, Product.recommended_for([1], fallback: false).ids]).to all(eq([3]))
    end
  end
end
