# frozen_string_literal: true

RSpec.describe Recommendable::Dataset do
  let(:classic) { described_class.new(Library.rows(Library::CLASSIC)) }

  it "gives the original plugin's similar users" do
    expect(classic.similar_users(min_overlap: 1, metric: :pearson)[1]).to list({ 3 => 0.751921, 2 => 0.157419 })
  end

  it "gives the original plugin's similar books" do
    expect(classic.similar_items(min_overlap: 1, metric: :pearson)[1])
      .to list({ 3 => 0.718787, 2 => 0.513436, 4 => 0.140028 })
  end

  it "weights Pearson by overlap" do
    expect(classic.similar_items(metric: :weighted_pearson, min_overlap: 1)[1])
      .to list({ 3 => 0.718787 * 2 / 12, 2 => 0.513436 * 2 / 12, 4 => 0.140028 / 11 })
  end

  {
    { metric: :cosine, neighbors: 1 } => { 3 => 45 / Math.sqrt(66 * 41) },
    { metric: :jaccard, min_overlap: 2 } => { 2 => 2 / 3r, 3 => 2 / 3r },
    { metric: :jaccard, shrinkage: 2, min_score: 0.2 } => { 2 => 1 / 3r, 3 => 1 / 3r },
    { metric: :euclidean, neighbors: 1 } => { 3 => 1 / (1 + Math.sqrt(17)) },
    { metric: :manhattan, missing: :ignore } => { 3 => 1 / 1.5, 4 => 1 / 2r, 2 => 1 / 3r, 5 => 1 / 4r }
  }.each do |options, expected|
    it("follows #{options}") { expect(classic.similar_items(min_overlap: 1, **options)[1]).to list(expected) }
  end

  it "finds The Matrix's neighbors in MovieLens" do
    lists = described_class.read(public_data("ml-latest-small/ratings.csv")).similar_items(metric: :pearson)
    expect(lists[2571].first(3)).to list({ 2959 => 0.5382, 1196 => 0.5226, 2028 => 0.5086 }, within: 5e-5)
  end

  it "lists only items that share a user" do
    lists = described_class.new([[952, 2057], [952, 2060], [953, 2063]]).similar_items(min_overlap: 1)
    expect(lists.to_h.transform_values { _1.map(&:first) }).to eq(2057 => [2060], 2060 => [2057])
  end

  it "has empty lists for no ratings, one user, one item and an unknown id" do
    [[], [[1, 1, 5], [1, 2, 4]], [[1, 1, 5], [2, 1, 4]]].each do |rows|
      expect(described_class.new(rows).similar_items(min_overlap: 1)[1]).to eq([])
    end
    expect(classic.similar_items["one"]).to eq([])
  end

  it "gives ids back as they came" do
    ids = [-(2**63), 7, (2**63) - 1, "", "007", "7", "é,\n".encode("ISO-8859-1"), :seven]
    lists = described_class.new(ids.lazy.map { [1, _1] }).similar_items(min_overlap: 1, metric: :jaccard)
    expect(lists[7].map(&:first)).to eq([-(2**63), (2**63) - 1, "", "007", "7", "é,\n", :seven])
  end

  { "Integers" => :itself, "Strings" => :to_s }.each do |type, spell|
    it "finds an id of the other type, where ids are #{type}" do
      rows = (1..20).flat_map { |user| [10, 11 + (user % 3), 14 + (user % 2)].map { [user, _1, 5] } }
      data = described_class.new(rows.map { |*ids, score| [*ids.map(&spell), score] })
      model = data.fit
      answers = %i[itself to_s].map(&:to_proc).map do |id|
        [model.recommend(id[2]), model.recommend(id[2], exclude: [id[11]], among: [11, 12, 99].map(&id)),
         model.recommend_for([id[11]]), model.explain(id[2], id[11]), model.predict(id[2], id[11]),
         data.similar_items(metric: :cosine)[id[10]], data.svd.item_vector(id[10]), data.svd.user_clusters(2).of(id[2])]
      end
      expect(answers.first).to all(be_present)
      expect(answers.last.inspect).to eq(answers.first.inspect)
    end
  end

  it "joins content and a test set whose ids are of the other type" do
    content = Recommendable::Content.new(tags: { "1" => "a", "3" => "a" })
    expect(described_class.new([[1, 1], [1, 2]], content:).similar_items[3].map(&:first)).to eq([1])
    train = described_class.new([[1, 1], [2, 1], [2, 2]])
    expect(Recommendable.evaluate(train:, test: described_class.new([%w[1 2]]), k: 1).recall).to eq(1)
  end

  it "takes an enumerator that reuses its array" do
    row = []
    expect(described_class.new(Enumerator.new { |rows| 3.times { rows << row.replace([1, _1]) } }).size).to eq(3)
  end

  it "counts the rows that it skips" do
    rows = [[1, 1, 5], [1, 1, 4], [nil, 1, 5], [1, 2, nil], [1, 3, Float::NAN], [1, 4, Float::INFINITY], [1, 5, 0]]
    expect(described_class.new(rows).counts).to include(rows: 7, ratings: 2, duplicates: 1, null_key: 1, no_score: 3)
  end

  describe "repeated pairs" do
    # Item 2 scores 0, so the Manhattan distance is item 1's score.
    def merged(rows, **options)
      lists = described_class.new(rows, **options).similar_items(min_overlap: 1, metric: :manhattan)
      (1 / lists[1].first.last).round(3) - 1
    end

    let(:rows) { [[1, 1, 6], [1, 1, 1], [1, 2, 0], [1, 1, 3]] }

    it("keeps the last opinion") { expect(merged(rows)).to eq(3) }
    it("adds up amounts") { expect(merged(rows, feedback: :implicit)).to eq(10) }
    it("takes the largest") { expect(merged(rows, duplicates: :max)).to eq(6) }
    it("takes the mean") { expect(merged(rows, duplicates: :mean)).to be_within(1e-9).of(3.333) }
    it("goes by time") { expect(merged(rows.zip([9, 2, 3, nil]).map { |row, t| [*row, t && Time.at(t)] })).to eq(6) }
    it("counts a pair without scores once") { expect(merged([[1, 1], [1, 1], [1, 2]])).to eq(0) }
  end

  describe "bad input" do
    {
      [[1, 2, 3], [1, 2]] => "row 2, [1, 2], has 2 fields, but the first row has 3",
      [[1, 2, "5"]] => 'row 1, [1, 2, "5"], has a score that is not a number',
      [{ user_id: 1 }] => /row 1.* is not \[user_id, item_id\]/,
      [[1.5, 2]] => "the id 1.5 is not an Integer, a String or a Symbol",
      [[2**64, 2]] => /does not fit in 64 bits/,
      [["\xFF", 2]] => /is not valid text/,
      [["x" * 1025, 2]] => /has 1025 bytes; the limit is 1024/,
      [[1, 2, 1e200]] => /a score of 1e200; the limit is/
    }.each do |rows, message|
      it("names the cause in #{rows.inspect[0, 30]}") do
        expect { described_class.new(rows) }.to raise_error(Recommendable::InputError, message)
      end
    end

    {
      { metrik: :cosine } => "unknown option :metrik. Did you mean :metric?",
      { metric: :cosin } => /metric: must be one of .* Did you mean :cosine\?/,
      { neighbors: 0 } => "neighbors: must be an integer from 1 to 100000, not 0.",
      { shrinkage: Float::NAN } => /shrinkage: must be a number/
    }.each do |options, message|
      it "refuses #{options}" do
        expect { classic.similar_items(**options) }.to raise_error(Recommendable::OptionError, message)
      end
    end
  end

  it "needs no Rails" do
    script = "require 'recommendable'; p Recommendable::Dataset.new([[1, 2]]).similar_items[2], defined?(ActiveSupport)"
    expect(IO.popen([RbConfig.ruby, "-Ilib", "-e", script], chdir: App::ROOT, &:read)).to eq("[]\nnil\n")
  end
end
