# frozen_string_literal: true

RSpec.describe "A list on a page" do
  include Library

  def ranking(subject, **options) = subject.recommended_books(**options).limit(nil).ids

  on_databases do
    # Three readers have more books than any first look at a ranking takes in. User 9 has only book 1.
    before do
      library(neighbors: 20)
      rate 1 => (1..1200).index_with(5), 2 => (1..900).index_with(5), 3 => (1..40).index_with(5)
      add User, 10..20
      Book.update_all("genre = CASE WHEN id % 3 = 0 THEN NULL WHEN id < 700 THEN 'early' ELSE 'late' END")
      Recommendable.recompute
      rate 9 => { 1 => 5 }
    end

    let(:reader) { user(9) }

    it "runs no query until it is loaded" do
      first = book(1)
      reader.recommended_books.load
      made = queries do
        reader.recommended_books(among: Book.where(genre: "late"), exclude: reader.books).at_most(1, per: :genre)
        first.similar_books(fallback: true).varied(seed: 1).where(title: nil).limit(3)
        [Book.popular_items, Book.recommended_for([first]), Book.limit(3).ranked_for(reader), reader.similar_users]
      end
      expect(made).to be_empty
    end

    it "looks a plain list up by key, in three queries" do
      expect(reader.recommended_books.first.recommendation_score).to be_positive
      made = queries { reader.recommended_books.limit(3).load }
      expect(made).to have_attributes(size: 3).and all(satisfy { !_1.include?("ranked_key") })
    end

    it "scores once for a count and a page" do
      list = reader.recommended_books
      expect(queries { [list.count(:all), list.offset(20).limit(20).to_a] }.grep(/FROM .ratings/).size).to eq(1)
    end

    it "is never short while rated books remain" do
      expect(Book.popular_items.limit(2000).ids).to eq([*1..1200])
      expect(reader.recommended_books.where(id: 1190..).ids).to eq([*1190..1199])
      expect(reader.recommended_books(among: Book.where(id: 154..)).limit(nil).count).to eq(1047)
      expect(reader.recommended_books.where("recommendation_score = 0").where(id: 1199..).ids).to eq([1199, 1200])
      expect(reader.recommended_books.eager_load(:ratings).where(id: 1195..).map(&:id)).to eq([*1195..1200])
    end

    it "ends with unrated books only where a scope names them" do
      add Book, [5000]
      expect(reader.recommended_books.where(id: 1200..).ids).to eq([1200])
      expect(reader.recommended_books(among: Book.where(id: 1200..)).ids).to eq([1200, 5000])
    end

    it "pages as Pagy does" do
      list = reader.recommended_books
      expect([list.count(:all), list.count, list.size, list.limit(50).count(:all)]).to eq([1199, 10, 10, 50])
      expect([0, 20, 1180].map { list.offset(_1).limit(20).map(&:id) })
        .to eq(ranking(reader).each_slice(20).to_a.values_at(0, 1, -1))
      expect(book(1).similar_books.count(:all)).to eq(20)
    end

    it "pages as Kaminari does" do
      Book.define_singleton_method(:page) { |number| limit(25).offset(25 * (number - 1)).extending(Module.new) }
      page = reader.recommended_books.where(genre: "late").page(3)
      expect([page.ids, page.except(:offset, :limit, :order).count(:all)])
        .to eq([ranking(reader, among: Book.where(genre: "late"))[50, 25], 334])
      expect(reader.recommended_books.reorder(id: :desc).page(1).except(:offset, :limit, :order).count(:all)).to eq(500)
    end

    it "puts a stated number of the best in another order" do
      best = ranking(reader)
      expect(reader.recommended_books.among_best(10).reorder(id: :desc).ids).to eq(best.first(10).sort.reverse)
      expect(reader.recommended_books.reorder(id: :desc).ids).to eq(best.first(500).sort.reverse.first(10))
      boost = Arel.sql("recommendation_score + CASE WHEN books.id IN (#{best[29]}, #{best[30]}) THEN 9 ELSE 0 END DESC")
      expect(reader.recommended_books.among_best(30).reorder(boost).ids & best[29, 2]).to eq([best[29]])
    end

    it "caps groups, of which NULL is none" do
      expect(Book.popular_items.at_most(2, per: :genre).limit(6).ids).to eq([1, 2, 3, 6, 9, 12])
      expect(Book.popular_items.where.not(genre: nil).at_most(2, per: :genre).ids).to eq([1, 2, 700, 701])
      expect(Book.popular_items.at_most(1, per: Arel.sql("books.id % 2")).at_most(1, per: :genre).ids).to eq([1, 6])
      expect(book(1).similar_books.at_most(1, per: :genre).first(2).map(&:id)).to eq([2, 3])
      expect { Book.popular_items.at_most(1, per: :gnere) }.to raise_error(Recommendable::OptionError, /mean "genre"/)
      expect { Book.popular_items.at_most(1, per: "id; --") }.to raise_error(Recommendable::OptionError, /Arel.sql/)
    end

    it "counts a book in each of its groups" do
      raters = Book.popular_items.joins(:ratings).where(ratings: { user_id: [2, 3] }).distinct
      expect(raters.at_most(3, per: Rating.arel_table[:user_id]).ids).to eq([1, 2, 3])
    end

    it "varies by a seed, with the best still likely" do
      days = (1..30).map { Book.popular_items.varied(seed: Date.new(2025, 1, _1)).ids }
      expect(days.uniq.size).to eq(30)
      expect(days).to all(include(1))
      expect(days.flatten.tally.values_at(2, 20)).to match([be > 25, be_between(1, 10)])
      list = Book.popular_items.varied(seed: Date.new(2025, 1, 1))
      expect([list.map(&:id), list.eager_load(:ratings).map(&:id), list.limit(nil).ids.first(10)]).to all(eq(days[0]))
    end

    it "sorts a scope for a user, and drops no row" do
      add Book, [5000]
      recommend(neighbors: 20, candidates: -> { Book.where(id: ..10) })
      sorted = Book.where(id: [5000, 1100, 800, 1, 20]).ranked_for(reader)
      expect([sorted.ids - [1], sorted.count, sorted.first(2).size]).to eq([[20, 800, 1100, 5000], 5, 2])
      expect(Book.ranked_for(reader).ids).to match_array(Book.ids)
      expect(Book.where(id: [1100, 1, 20]).ranked_for(reader, include_seen: false).ids).to eq([20, 1100, 1])
      expect(Book.where(id: [1100, 800, 20]).ranked_for(nil, exclude: 800).ids).to eq([20, 1100])
      expect(user(3).books.ranked_for(reader).where(id: 39..).ids).to eq([39, 40])
    end

    it "sorts just the rows of a limited scope or of another list" do
      expect(Book.where(id: ..901).order(id: :desc).limit(3).ranked_for(reader).ids).to eq([899, 900, 901])
      capped = Book.popular_items.where.not(genre: nil).at_most(1, per: :genre).reverse_order
      expect(capped.ranked_for(reader, include_seen: false).varied(seed: 1).where(id: 1..).ids)
        .to contain_exactly(1, 700)
    end

    it "sorts by key before there is a build" do
      store.builds.clear
      expect(Book.where(id: [7, 3, 5]).order(id: :desc).ranked_for(reader).ids).to eq([3, 5, 7])
    end

    it "gives similar lists the options of the others" do
      similar = book(1).similar_books.limit(nil).ids
      expect(book(1).similar_books(among: [9, 4, 900], exclude: Book.where(id: 4)).ids).to eq([9])
      filled = book(1).similar_books(fallback: true, exclude: 22).limit(23)
      expect(scored(filled)).to match([*similar.map { [_1, be_positive] }, [23, 0], [24, 0], [25, 0]])
      expect(book(1).similar_books(among: [1, 9, 900], fallback: true).ids).to eq([9, 900])
      expect(Book.similar_items_for([book(1)], among: [1, 9, 900], fallback: true).values).to eq([Book.find(9, 900)])
      expect([nil, 3].map { user(2).similar_users(exclude: _1).ids }).to eq([[3], []])
      expect { reader.similar_users(fallback: true) }.to raise_error(Recommendable::OptionError, /is for items/)
    end

    it "goes through batches, a cache and JSON" do
      capped = Book.popular_items.where.not(genre: nil).at_most(3, per: :genre).limit(nil)
      expect(capped.find_each(batch_size: 2).map(&:id)).to eq([1, 2, 4, 700, 701, 703])
      expect(Marshal.load(Marshal.dump(capped)).where(id: 2..).limit(3).ids).to eq([2, 4, 5])
      expect(Marshal.load(Marshal.dump(reader.recommended_books.load)).map(&:id)).to eq(ranking(reader).first(10))
      expect(Book.popular_items.limit(1).as_json(only: :id, methods: :recommendation_score))
        .to match([{ "id" => 1, "recommendation_score" => be_positive }])
    end

    it "tells subscribers what was loaded, once" do
      events = []
      first = book(1)
      ActiveSupport::Notifications.subscribed(->(event) { events << event.payload }, "list.recommendable") do
        reader.recommended_books.where(id: 30..).offset(1).limit(2).select(:id, :title).tap(&:load).to_a
        first.similar_books.limit(1).load
        Book.similar_items_for([first], limit: 1)
        reader.recommended_books.count
        Recommendable::Operations::RecommendationsExport.new(definition).each_batch { nil }
      end
      build = Recommendable.cache_version
      expect(events).to match(
        [
          { recommender: "User.books", operation: :recommended_items, subject: reader, tenant: nil, build:,
            offset: 1, keys: [31, 32], scores: [Float, Float] },
          include(operation: :similar_items, subject: first, keys: [2], offset: 0, build:),
          include(operation: :similar_items_for, subject: first, keys: [2], scores: [be_positive], build:)
        ]
      )
    end
  end
end
