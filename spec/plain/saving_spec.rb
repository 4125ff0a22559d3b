# frozen_string_literal: true

RSpec.describe "A saved model" do
  let(:rows) do
    random = Random.new(1)
    (1..120).flat_map do |user|
      start = random.rand(40)
      Array.new(12) { [user, "item #{(start + (_1 % 9)) % 40}", 1 + random.rand(5), (user * 100) + _1] }
    end
  end
  let(:dataset) { Recommendable::Dataset.new([*rows, [1, "unscored", nil, 5], [2, "unscored", 5, 5]]) }

  def copy(object) = Marshal.load(Marshal.dump(object))

  def answers(model)
    best = model.recommend(1, limit: 50)
    [best, model.recommend(999), model.recommend_for(["item 3", "item 4"]), model.explain(1, best.dig(0, 0)),
     model.repeat_items(1), model.trending_items, model.predict_all(1, ["item 7", "new"]), model.time]
  end

  %i[ridge item_knn user_knn als svd popular].each do |algorithm|
    it "answers as #{algorithm} did before" do
      model = dataset.fit(algorithm:)
      expect(answers(copy(model))).to eq(answers(model))
      expect(copy(model).recommend(1, limit: 50).map(&:first)).to be_any.and all(start_with("item"))
    end
  end

  it "keeps content, and what has been fitted" do
    content = Recommendable::Content.new(text: { "item 1" => "desert planet", "unrated" => "desert trek" })
    model = Recommendable::Dataset.new(rows, content:).fit(build: %i[recommendations predictions])
    saved = Marshal.dump(model)
    expected = answers(model)
    Recommendable.config.memory_limit = 1

    loaded = Marshal.load(saved) # rubocop:disable Security/MarshalLoad
    expect(answers(loaded)).to eq(expected)
    expect(loaded.recommend_for(["item 1"], limit: 50, fallback: false).to_h).to include("unrated")
  end

  it "can be read by another process" do
    model = dataset.fit
    script = "p Marshal.load($stdin.binmode.read).recommend(1)"
    command = [RbConfig.ruby, "-I#{App::ROOT}/lib", "-rrecommendable", "-e", script]
    output, = Open3.capture2(*command, stdin_data: Marshal.dump(model), binmode: true)
    expect(output.chomp).to eq(model.recommend(1).inspect)
  end

  it "has a dataset that is the same too" do
    loaded = copy(dataset)
    expect([loaded.counts, loaded.similar_items.to_h]).to eq([dataset.counts, dataset.similar_items.to_h])
  end

  it "is refused if it is damaged" do
    saved = Marshal.dump(dataset.fit)
    saved.setbyte(1000, saved.getbyte(1000) ^ 1)
    expect { Marshal.load(saved) }.to raise_error(Recommendable::FormatError, /damaged/) # rubocop:disable Security/MarshalLoad
  end
end
