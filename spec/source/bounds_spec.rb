# frozen_string_literal: true

RSpec.describe "What a source reads" do
  include Library

  # The numbers of rows that the core is given during the block.
  def rows_given(object, method)
    counts = []
    allow(object).to receive(method).and_wrap_original do |original, *arguments|
      counts << arguments[2]
      original.call(*arguments)
    end
    yield
    counts
  end

  on_databases do
    context "with idle records" do
      before do
        library(metric: :pearson)
        rate Library::CLASSIC
        add User, 1..300
        add Book, 1..200
        Rating.insert_all([{ user_id: 999, book_id: 1, stars: 5 }])
      end

      [10_000, 10].each do |few|
        it "counts them in N, and keeps nothing else of them, where #{few} are few" do
          stub_const("Recommendable::Source::Records::FEW", few)
          build = Recommendable.recompute.first
          expect(build.counts).to include(users: 300, items: 200, ratings: 11, orphaned: 1)
          expect(build.details[:health].slice(:users, :items).values.map(&:first)).to eq([296, 194])
          # Books 1 and 3 have sums of 14 and 9, squares of 66 and 41, and products of 45.
          pearson = ((300 * 45) - (14 * 9)) / Math.sqrt(((300 * 66) - (14**2)) * ((300 * 41) - (9**2)))
          expect(scored(book(1).similar_books).to_h[3]).to be_within(1e-6).of(pearson)

          dataset = Recommendable::Target.new(definition, nil).source.dataset
          expect(%i[users items].map { dataset.ids(_1) }).to eq([[*1..4], [*1..6]])
        end
      end

      it "does not read their keys where they outnumber the ratings" do
        stub_const("Recommendable::Source::Records::FEW", 10)
        builder = Recommendable::Native::Builder.new(true, 2**40)
        allow(Recommendable::Native::Builder).to receive(:new).and_return(builder)
        expect(rows_given(builder, :declare) { Recommendable.recompute }).to eq([4, 6])
      end
    end

    context "with a long history" do
      before { stub_const("Recommendable::Source::LongHistory::ROWS", 10) }

      # Books 1 and 2 go together, and so do 3 and 4, and 5 and 6. User 9 had book 1 and 6 long ago, and then 3.
      def fill
        rate((1..6).to_h { [_1, (_1 % 3 * 2 + 1).then { |first| { first => 5, first + 1 => 5 } }] })
        add User, [9]
        Rating.insert_all(([1, 6] * 50).concat([3] * 11).map { { user_id: 9, book_id: _1, stars: 5 } })
        Recommendable.recompute
      end

      def recommended
        books = nil
        rows = rows_given(Recommendable::Native::History, :of_batch) { books = user(9).recommended_books.to_a }
        expect(rows).to all(be <= 14)
        books.map(&:id)
      end

      it "gives the same list in a mailing" do
        library
        fill
        [[user(9)], [user(1), user(9)]].each do |users|
          lists = User.recommended_items_for(users).values
          expect(lists.map { scored(_1, :recommendation_score) })
            .to eq(users.map { scored(_1.recommended_books, :recommendation_score) })
        end
      end

      it "goes by its newest rows, and shows none of the older items" do
        library
        fill
        expect(recommended).to start_with(4).and contain_exactly(2, 4, 5)
      end

      it "shows none of them where there are no scores either" do
        library
        User.acts_as_recommendable :books, through: :ratings, min_overlap: 1
        fill
        expect(recommended).to contain_exactly(2, 4, 5)
      end

      it "reads all of it where neither a key nor a time tells what is newest" do
        library
        table :ratings, { id: false }, user_id: :bigint, book_id: :bigint, stars: :integer, updated_at: :datetime
        rate((1..6).to_h { [_1, (_1 % 3 * 2 + 1).then { |first| { first => 5, first + 1 => 5 } }] })
        add User, [9]
        11.times { Rating.create!(user_id: 9, book_id: 3, stars: 5) }
        Rating.update_all(updated_at: nil)
        Recommendable.recompute
        expect(user(9).recommended_books.ids).to start_with(4).and contain_exactly(1, 2, 4, 5, 6)
      end

      it "does the same for a signal" do
        library
        User.acts_as_recommendable(:books, min_overlap: 1) { signal :books, through: :ratings, score: :stars }
        fill
        expect(recommended).to start_with(4).and contain_exactly(2, 4, 5)
      end
    end
  end
end
