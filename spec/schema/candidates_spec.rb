# frozen_string_literal: true

RSpec.describe "Candidates and erasure" do
  include Library

  on_databases do
    context "where users follow users" do
      let(:names) { %w[ann bob cat dan eve] }

      before do
        table :users, { id: :string }, blocks: :string
        table :follows, user_id: :string, followee_id: :string
        model(:Follow) { belongs_to :followee, class_name: "User" }
        model(:User) { has_many :follows }
        names.each { User.create!(id: _1) }
        names.permutation(2) { |user_id, followee_id| Follow.create!(user_id:, followee_id:) }
        Follow.where(user_id: "ann", followee_id: %w[dan eve]).delete_all
      end

      def follow(**options)
        candidates = ->(user) { User.where.not(id: user&.blocks.to_s.split) }
        User.acts_as_recommendable :followees, through: :follows, min_overlap: 1, metric: :cosine, candidates:,
                                               **options
        Recommendable.recompute
      end

      def shown_to(name)
        reader = user(name)
        lists = [reader.similar_users, reader.similar_followees, reader.recommended_followees(include_seen: true),
                 User.similar_items_for([reader])[reader], reader.explain_recommendation(user("dan")).keys]
        lists.map { _1.map(&:id).sort }
      end

      def stored
        blobs = connection.select_rows("SELECT record_key, list FROM recommendable_lists").flatten
        blobs.map { database == :postgresql ? connection.unescape_bytea(_1) : _1.b }.join
      end

      it "suggests nobody to themselves" do
        follow
        expect(shown_to("ann")).to eq([*[%w[bob cat dan eve]] * 4, %w[bob cat]])
      end

      it "shows a blocked user in no list, filler or explanation" do
        follow
        user("ann").update!(blocks: "bob eve")
        expect(shown_to("ann")).to eq([*[%w[cat dan]] * 4, %w[cat]])
        expect(User.create!(id: "new", blocks: "bob").recommended_followees.ids).to match_array(names - %w[bob])
      end

      it "shows an erased user in no read at once, and keeps no byte of them after a recompute" do
        follow(algorithm: :user_knn)
        User.delete("bob")
        expect([shown_to("ann").flatten, stored]).to match([satisfy { _1.exclude?("bob") }, include("bob")])
        Recommendable.recompute
        expect(stored).not_to include("bob")
      end
    end

    context "where most neighbors have expired" do
      before do
        library
        rate((1..30).index_with { [1, *(2..6 if _1 <= 20), *101..250].index_with(5) }.merge(99 => { 9 => 5 }))
        Book.where(id: 101..).update_all(genre: "expired")
      end

      def sell(**options, &block)
        User.acts_as_recommendable(:books, candidates: -> { Book.where(genre: nil) }, **options, &block)
        Recommendable.recompute
      end

      [{}, { engine: :sql }, { algorithm: :item_knn }, { metric: :jaccard, neighbors: 5 }].each do |options|
        it "keeps room for those that may be shown, and shows one that is back at once, given #{options}" do
          sell(**options)
          lists = [book(1).similar_books, book(1).similar_books(live: true), Book.recommended_for([1], fallback: false)]
          expect(lists.map { _1.ids.sort }).to all(eq([*2..6]))
          Book.where(id: 101).update_all(genre: nil)
          expect(book(1).similar_books.ids).to eq([101, *2..6])
        end
      end

      it "keeps room in the lists of content and of users too" do
        Book.update_all(title: "old stock")
        Book.create!(id: 300, title: "old")
        Book.create!(id: 301, title: "old stock and more")
        Book.where(id: ..9).update_all(title: nil)
        sell { text :title }
        expect(book(101).similar_books.limit(100).ids).to include(300, 301)
        sell(candidates: -> { User.where(id: 30) }, neighbors: 3, metric: :cosine)
        expect(user(1).similar_users.ids).to eq([30])
      end

      it "exports only those that may be shown" do
        sell
        rows = []
        Recommendable::Operations::Export.new(definition, :similar_items).each_batch { rows.concat(_1) }
        expect(rows.map(&:second).uniq).to match_array(1..6)
      end

      it "builds with a lambda that needs a current user" do
        expect(sell(candidates: -> { Book.where(id: Thread.current[:user].books) }).size).to eq(1)
      end
    end

    context "with books" do
      before do
        library(metric: :cosine)
        ladder 4
        Recommendable.recompute
      end

      it "narrows the lists of the kind that it returns" do
        recommend(candidates: -> { Book.where(id: 3..) })
        expect([book(1).similar_books, user(1).recommended_books, Book.popular_items, user(1).similar_users].map(&:ids))
          .to eq([[3, 4], [3, 4], [3, 4], [2, 3, 4]])
      end

      it "holds through merge, and takes a relation that selects ids" do
        recommend(candidates: -> { Rating.where(book_id: 3..).select(:book_id) }, build: :similar_items)
        expect(book(1).similar_books.merge(Book.where(id: 2..3)).ids).to eq([3])
        expect(Book.where(id: 2..3).merge(book(1).similar_books).ids).to eq([3])
      end

      it "takes a lambda for each list" do
        recommend(candidates: { recommended_items: ->(user) { Book.where(id: (user.id + 3)..) } })
        expect([book(1).similar_books.ids, user(1).recommended_books.ids]).to eq([[2, 3, 4], [4]])
      end

      it "explains a lambda that expected another subject" do
        recommend(candidates: ->(user) { Book.where(title: user.name) })
        expect { book(1).similar_books }
          .to raise_error(Recommendable::OptionError, /asked about Book, which has no name/)
      end
    end
  end
end
