# frozen_string_literal: true

RSpec.describe "Content" do
  include Library

  # Takes { id => [term, ...] }.
  def tf_idf(documents)
    having = documents.values.flat_map(&:uniq).tally
    rarity = having.transform_values { 1 + Math.log((1.0 + documents.size) / (1 + _1)) }
    documents.transform_values { |terms| terms.tally.to_h { |term, n| [term, Math.log2(1 + n) * rarity[term]] } }
  end

  def tf_idf_neighbors(documents, id)
    vectors = tf_idf(documents)
    dot = ->(a, b) { vectors[a].sum { |term, weight| weight * vectors[b].fetch(term, 0) } }
    scores = (documents.keys - [id]).map { [_1, dot[id, _1] / Math.sqrt(dot[id, id] * dot[_1, _1])] }
    scores.select { _1.last.positive? }.sort_by { |other, score| [-score.round(6), other] }
  end

  def closeness(one, other) = 1 - DidYouMean::Levenshtein.distance(one, other).fdiv([one.size, other.size].max)

  def words(count, random) = Array.new(count) { Array.new(random.rand(3..7)) { ("a".."z").to_a.sample(random:) }.join }

  describe Recommendable::Content do
    it "gives the cosine of TF-IDF" do
      random = Random.new(1)
      vocabulary = words(30, random)
      documents = (1..80).index_with { Array.new(random.rand(1..12)) { vocabulary.sample(random:) } }
      lists = described_class.new(text: documents.transform_values { "#{_1.join(", ").upcase}!" }).similar_items
      [1, 40].each { expect(lists[_1]).to list(tf_idf_neighbors(documents, _1)) }
    end

    it "takes text as it reads, in any case or composition" do
      titles = { 1 => "Straße café", 2 => "STRASSE CAFE\u0301", 3 => "ｓｔｒａｓｓｅ cafe", 4 => "👩‍👩‍👧a", 5 => "ba" }
      lists = described_class.new(levenshtein: titles).similar_items(min_score: 0.4)
      expect([lists[1], lists[4]]).to match([list({ 2 => 1, 3 => 11 / 12r }), list({ 5 => 0.5 })])
      expect(described_class.new(text: titles).similar_items[1].first).to match([2, be_within(1e-6).of(1)])
    end

    it "takes no markup for words" do
      wrap = ->(text) { %(<div class="trix-content"><style>p { color: red }</style><p>#{text}</p></div>) }
      texts = { 1 => wrap["Caf&eacute; <b>g</b>rinder"], 2 => wrap["Tennis racket"], 3 => "café grinder",
                4 => "[shoes](https://example.com/shop)", 5 => "[hats](https://example.com/shop) 1 < 2 & shoes" }
      lists = described_class.new(text: texts).similar_items
      expect([lists[1], lists[2]]).to match([list({ 3 => 1 }), []])
      shown = { 1 => [], 2 => [], 3 => [], 4 => %w[shoes], 5 => %w[hats 1 2 shoes] }
      expect(lists[4]).to list(tf_idf_neighbors(shown, 4))
    end

    it "finds words in scripts that have no spaces" do
      texts = { 1 => "ワイヤレスイヤホン", 2 => "ノイズキャンセリングイヤホン", 3 => "コーヒーメーカー", 4 => "无线耳机", 5 => "降噪耳机", 6 => "咖啡机" }
      lists = described_class.new(text: texts).similar_items
      expect([1, 4].map { lists[_1].map(&:first) }).to eq([[2], [5]])
    end

    it "compares all pairs of a few short strings" do
      random = Random.new(1)
      titles = (1..90).index_with { |length| Array.new(length) { %w[a b é].sample(random:) }.join }
      lists = described_class.new(levenshtein: titles).similar_items(neighbors: 50)
      [2, 33, 64, 65].each do |id|
        expected = titles.except(id).transform_values { closeness(titles[id], _1) }.sort_by { [-_2.round(6), _1] }
        expect(lists[id]).to list(expected.first(50))
      end
    end

    it "finds near spellings among many, with their exact scores" do
      random = Random.new(1)
      titles = (0..25_999).zip(words(26_000, random).each_slice(2).flat_map { [_1.join(" "), "#{_1.join}s"] }).to_h
      lists = described_class.new(levenshtein: titles).similar_items(neighbors: 3)
      (0..25_998).step(900) do |id|
        expect(lists[id].first.first).to eq(id + 1)
        expect(lists[id]).to list(lists[id].map { |other, _| [other, closeness(titles[id], titles[other])] })
      end
    end

    it "refuses what is no text, or too long to spell out" do
      expect do
        described_class.new(text: { 1 => "\xFF" })
      end.to raise_error(Recommendable::InputError, /text of 1 is not/)
      expect { described_class.new(tags: { 1 => [5] }) }.to raise_error(Recommendable::OptionError, /must be strings/)
      expect do
        described_class.new(levenshtein: { 7 => "a" * 1001 })
      end.to raise_error(Recommendable::LimitError, /item 7/)
    end

    %i[ridge item_knn user_knn als svd].each do |algorithm|
      it "lets #{algorithm} recommend an item that nobody has rated, and say why" do
        content = described_class.new(tags: (1..21).to_h { [_1, [_1.odd? ? "odd" : "even"]] })
        rows = (1..40).to_a.product([*1..20]).select { |user, item| (user - item).even? && (user + item) % 7 > 1 }
        model = Recommendable::Dataset.new(rows, content:).fit(algorithm:)
        score = model.recommend(1, fallback: false).to_h.fetch(21)
        expect(model.explain(1, 21).values.sum).to be_within(1e-4 * score).of(score)
        expect(model.recommend(2, fallback: false).to_h).not_to include(21)
        expect(model.recommend_for([21], fallback: false).map(&:first)).to all(be_odd).and have_attributes(size: 10)
      end
    end
  end

  on_databases do
    def books(*titles) = Book.insert_all(titles.map.with_index(1) { |(title, genre), id| { id:, title:, genre: } })

    def catalogue(**options, &block)
      table :books, title: :text, genre: :string
      table :labels, book_id: :bigint, name: :string
      model(:Label)
      model(:Book) { has_many :labels }.acts_as_recommendable(**options, &block)
    end

    it "needs no ratings and no users" do
      catalogue do
        text :title, weight: 2
        tags :genre
        tags :name, from: :labels
      end
      books ["Red, 100% Mars'", "Science Fiction|Space"], ["Green Mars", '["space","Science Fiction"]'],
            %w[Space science], [nil, nil], ["Red red", "{}"]
      Label.insert_all([[1, "a, b"], [3, "A, B"], [5, "a"]].map { { book_id: _1, name: _2 } })
      Recommendable.config.batch_size = 20
      terms = { 1 => [*%w[red 100 mars] * 2, :sf, :space, :ab], 2 => [*%w[green mars] * 2, :sf, :space],
                3 => ["space", "space", :science, :ab], 4 => [], 5 => [*["red"] * 4, :a] }
      expected = tf_idf_neighbors(terms, 1)

      expect(scored(book(1).similar_books(live: true))).to list(expected)
      summary = Recommendable::Operations::BuildSummary.new(Recommendable.recompute.first)
      expect(summary.lines).to include("similar_items: 4 lists")
      expect(scored(book(1).similar_books)).to list(expected)
      expect(book(1).similarity_to(3)).to be_within(1e-6).of(expected.to_h[3])
      expect([book(4).similar_books.ids, Book.recommended_for([5]).ids]).to eq([[], [1]])
    end

    it "compares spellings" do
      catalogue { levenshtein :title }
      books "Kitten", "sitting", "Kittén", ""
      Recommendable.recompute
      expect(scored(book(1).similar_books)).to list({ 3 => 5 / 6r, 2 => 4 / 7r })
    end

    it "gives way to ratings as they come in" do
      library
      books ["Dune"], ["Emma"], ["Dune"], ["Other"]
      User.acts_as_recommendable(:books, min_overlap: 1, metric: :jaccard, blend: 2) { text :title }
      rate((1..6).index_with({ 1 => 5, 2 => 5 }).merge(7 => { 4 => 5 }))
      Recommendable.recompute
      [false, true].each do |live|
        expect(scored(book(3).similar_books(live:))).to list({ 1 => 1 })
        expect(scored(book(1).similar_books(live:))).to list({ 2 => 0.75, 3 => 0.25 })
      end
      expect([1, 7].map { user(_1).recommended_books(fallback: false).ids }).to eq([[3], []])
      expect(user(1).explain_recommendation(3).keys).to eq([book(1)])
    end

    it "reads each tenant's own tags, whichever is current" do
      catalogue(tenant: :shop_id) { tags :name, from: :labels }
      connection.add_column :labels, :shop_id, :integer
      Label.reset_column_information
      Label.class_eval { default_scope { where(shop_id: nil).where.not(name: "hidden") } }
      books ["a"], ["b"], ["c"]
      labels = [[1, "x", 1], [2, "x", 1], [1, "x", 2], [3, "x", 2], [1, "hidden", 1], [3, "hidden", 1]]
      Label.unscoped.insert_all(labels.map { %i[book_id name shop_id].zip(_1).to_h })
      Recommendable.recompute
      expect([1, 2].map { book(1).similar_books(tenant: _1).ids }).to eq([[2], [3]])
    end

    it "names a wrong column" do
      catalogue { text :titel }
      expect { Recommendable.recompute }.to raise_error(/books has no column "titel". Did you mean "title"/)
    end
  end

  on_databases(:postgresql) do
    it "reads tags from an array" do
      table :books
      connection.add_column :books, :topics, :text, array: true
      model(:Book).acts_as_recommendable { tags :topics }
      [["new york", "jazz"], ["new york"], ["york", nil], [nil]].each { Book.create!(topics: _1) }
      expect([1, 4].map { book(_1).similar_books(live: true).ids }).to eq([[2], []])
    end
  end
end
