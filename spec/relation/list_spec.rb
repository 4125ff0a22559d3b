# frozen_string_literal: true

RSpec.describe "A scored relation" do
  include Library

  on_databases do
    before do
      library(metric: :cosine)
      ladder 30
      add Book, [99]
      Book.find_each { _1.update!(title: "Book #{100 - _1.id}", genre: _1.id.even? ? "even" : "odd") }
      Recommendable.recompute
    end

    def score(id) = Math.sqrt((31 - id) / 30.0)

    def titles(ids) = ids.map { "Book #{100 - _1}" }

    top = (2..11).to_a
    {
      "to_a" => [->(list) { list.map(&:id) }, top, []],
      "where" => [->(list) { list.where(genre: "odd").map(&:id) }, (3..21).step(2).to_a, []],
      "where on the score" => [->(list) { list.where("similar_score > 0.95").map(&:id) }, [2, 3], []],
      "where in plain SQL" => [->(list) { list.where("id > 28 AND type IS NULL").map(&:id) }, [29, 30], []],
      "joins" => [->(list) { list.joins(:ratings).where(ratings: { user_id: 3 }).map(&:id) }, [2, 3], []],
      "includes" => [->(list) { list.includes(:ratings).limit(2).map { _1.ratings.size } }, [29, 28], []],
      "eager_load" => [->(list) { list.eager_load(:ratings).limit(2).map { _1.ratings.size } }, [29, 28], []],
      "distinct" => [->(list) { list.joins(:ratings).distinct.map(&:id) }, top, []],
      "distinct ids" => [->(list) { list.joins(:ratings).distinct.ids }, top, []],
      "distinct with more columns" => [
        ->(list) { list.joins(:ratings).select("books.*, user_id AS rater").distinct.limit(30).map(&:id).tally },
        { 2 => 29, 3 => 1 }, {}
      ],
      "eager_load and ids" => [->(list) { list.eager_load(:ratings).ids }, top, []],
      "group" => [->(list) { list.joins(:ratings).group(:id).map(&:id) }, top, []],
      "find_each" => [->(list) { list.reverse_order.find_each.map(&:id) }, (21..30).to_a, []],
      "first with no limit" => [->(list) { list.unscope(:limit).first(3).map(&:id) }, [2, 3, 4], []],
      "distinct count" => [->(list) { list.joins(:ratings).distinct.count }, 10, 0],
      "distinct values" => [->(list) { list.distinct.pluck(:genre) }, %w[even odd], []],
      "merge" => [->(list) { list.merge(Book.where(id: [9, 4])).map(&:id) }, [4, 9], []],
      "merge into" => [->(list) { Book.where(genre: "odd").order(:title).merge(list).first(2).map(&:id) }, [3, 5], []],
      "select" => [->(list) { list.select(:id).map(&:attributes) }, top.map { { "id" => _1 } }, []],
      "pluck" => [->(list) { list.pluck(:id) }, top, []],
      "ids" => [:ids.to_proc, top, []],
      "count" => [->(list) { [list.count, list.size, list.limit(nil).count] }, [10, 10, 29], [0, 0, 0]],
      "exists?" => [->(list) { [list.exists?, list.exists?(id: 1)] }, [true, false], [false, false]],
      "first" => [->(list) { list.first&.id }, 2, nil],
      "first(20)" => [->(list) { list.where.not(id: 2).first(20).map(&:id) }, (3..22).to_a, []],
      "first(20) once loaded" => [->(list) { list.load.first(20).size }, 20, 0],
      "first(20) under a limit" => [->(list) { list.limit(10).first(20).size }, 10, 0],
      "last" => [->(list) { list.last&.id }, 11, nil],
      "limit" => [->(list) { list.limit(25).map(&:id) }, (2..26).to_a, []],
      "offset" => [->(list) { list.offset(25).map(&:id) }, (27..30).to_a, []],
      "reorder" => [->(list) { list.reorder(id: :desc).first(2).map(&:id) }, [30, 29], []],
      "reverse_order" => [->(list) { list.reverse_order.first&.id }, 30, nil],
      "a subquery" => [->(list) { Rating.where(book: list, user_id: 30).pluck(:book_id).sort }, top, []],
      "a distinct subquery" => [->(list) { Book.where(id: list.joins(:ratings).distinct).ids.sort }, top, []],
      "as_json" => [->(list) { list.as_json.flat_map(&:keys).uniq }, %w[id title genre], []]
    }.each do |name, (use, with_results, without)|
      it "supports #{name}" do
        expect([1, 99].map { use.call(book(_1).similar_books) }).to eq([with_results, without])
      end
    end

    it "carries the score however it is loaded" do
      similar = book(1).similar_books
      expected = top.to_h { [_1, score(_1)] }
      [similar, similar.eager_load(:ratings), similar.joins(:ratings).distinct, Book.merge(similar)].each do |relation|
        expect(scored(relation)).to list(expected)
      end
      expect(similar.pluck(:id, :similar_score)).to list(expected)
      expect(similar.select(:title).map { [_1.title, _1.similar_score] }).to list(titles(top).zip(expected.values))
      expect(similar.select(:id, :similar_score).first.similar_score).to be_within(1e-6).of(score(2))
    end

    it "takes any SQL in a select as it is" do
      similar = book(1).similar_books
      doubled = similar.select("title, id * 2 AS doubled")
      expect(doubled.map { [_1.doubled / 2, _1.similar_score] }).to list(top.to_h { [_1, score(_1)] })
      expect(doubled.first.attributes.compact.keys).to eq(%w[title doubled])
      cast = "CAST(genre AS #{database == :mysql ? "char" : "text"}) AS kind, 'a AS b, *' AS note"
      expect(similar.select(cast).distinct.map { [_1.kind, _1.note] }).to eq(%w[even odd].product(["a AS b, *"]))
    end

    it "keeps scores through a cache" do
      earlier = ActiveRecord.marshalling_format_version
      ActiveRecord.marshalling_format_version = 7.1
      expect(scored(Marshal.load(Marshal.dump(book(1).similar_books.first(1))))).to list({ 2 => score(2) })
    ensure
      ActiveRecord.marshalling_format_version = earlier
    end

    it "orders by score despite a default order" do
      Book.class_eval { default_scope { order(:title) } }
      expect([book(1).similar_books, book(1).similar_books.limit(10)].map { _1.map(&:id) }).to all(eq(top))
    end

    it "fills the limit when neighbors are deleted or hidden" do
      Book.where(id: 2).delete_all
      Book.class_eval { default_scope { where.not(id: 3) } }
      expect(book(1).similar_books.map(&:id)).to eq((4..13).to_a)
    end

    it "ignores the scope that the caller is in" do
      first = book(1)
      expect(Book.where(id: 1).scoping { first.similar_books.map(&:id) }).to eq(top)
    end

    it "shows each of many ties once across pages" do
      rate 77 => (100..125).index_with(5)
      Recommendable.recompute
      expect([0, 10, 20].flat_map { book(100).similar_books.offset(_1).ids }).to eq((101..125).to_a)
    end
  end
end
