# frozen_string_literal: true

RSpec.describe "Reads for many at once" do
  include Agreement
  include Library

  def scores(lists) = lists.transform_values { scored(_1, :recommendation_score) }

  def one_by_one(users, limit: 10, **options) = users.index_with { _1.recommended_books(**options).limit(limit) }

  def agree(users = User.order(id: :desc).to_a, **options)
    together = User.recommended_items_for(users, **options)
    expect(scores(together).to_a).to eq(scores(one_by_one(users, **options)).to_a)
    expect(together.values).to include(be_any)
  end

  on_databases do
    context "with 60 books" do
      before do
        library
        rate grouped_ratings(groups: 3, users: 18, books: 60)
        add User, [99]
      end

      %i[ridge user_knn als popular].each do |algorithm|
        it "gives the lists of single reads with #{algorithm}" do
          recommend(algorithm:)
          Recommendable.recompute
          agree
        end
      end

      it "takes their options, and is never short" do
        Recommendable.recompute
        add Book, [900]
        agree(limit: 3, among: Book.where(id: 55..), exclude: 56)
        agree(limit: 70, among: Book.where(id: 30..))
        agree(include_seen: true, fallback: false)
        Book.where(id: ..50).delete_all
        agree(limit: 2)
      end

      it "asks candidates: about each user" do
        recommend(candidates: ->(user) { Book.where("id % 2 = ?", user.id % 2) })
        Recommendable.recompute
        agree
      end

      it "reads signals and dismissals" do
        User.has_many :hidings, -> { where(hidden: true) }, class_name: "Rating"
        User.has_many :hidden_books, through: :hidings, source: :book
        Rating.where(book_id: ..9).update_all(hidden: true)
        [proc { signal :books, score: :stars }, proc { dislikes :hidden_books }].each do |block|
          User.acts_as_recommendable(:books, &block)
          Recommendable.recompute
          agree(include_seen: true)
        end
      end

      it "gives empty lists before a build, and refuses what is no user" do
        expect([[user(1)], []].map { User.recommended_items_for(_1) }).to eq([{ user(1) => [] }, {}])
        expect { User.recommended_items_for([book(1)]) }.to raise_error(Recommendable::OptionError, /User records/)
      end

      it "explains a whole list in as many queries as one book" do
        Recommendable.recompute
        reader = user(1)
        books = reader.recommended_books.to_a
        reasons = nil
        expect(queries { reasons = reader.explain_recommendations(books) }.size).to eq(3)
        expect(reasons).to eq(books.index_with { reader.explain_recommendation(_1) })
        expect(reasons.values.first).to be_any
      end

      it "does the same in plain Ruby" do
        fitted = Recommendable::Dataset.new(Rating.pluck(:user_id, :book_id, :stars)).fit
        options = { limit: 4, among: 1..40, exclude: [3] }
        expect(fitted.recommend_all([2, "1", 99], **options))
          .to eq([2, "1", 99].index_with { fitted.recommend(_1, **options) })
      end
    end

    it "serves a mailing to 5,000 users in a few queries", :repetitive do
      library
      connection.add_index :ratings, :user_id
      random = Random.new(5)
      (1..5000).each_slice(1000) { |ids| rate(ids.index_with { [*1..80].sample(4, random:).index_with(5) }) }
      Recommendable.recompute
      lists = nil
      expect(queries { lists = User.recommended_items_for(User.all, limit: 4) }.size).to be < 40
      sample = lists.keys.sample(20, random:)
      expect([lists.size, scores(lists.slice(*sample))]).to eq([5000, scores(one_by_one(sample, limit: 4))])
    end

    it "suggests nobody to themselves" do
      table :users
      table :follows, user_id: :bigint, followee_id: :bigint
      model(:Follow) { belongs_to :followee, class_name: "User" }
      model(:User) { has_many :follows }
      add User, 1..6
      Follow.insert_all([*1..6].permutation(2).select { _1.sum.odd? }.map { { user_id: _1, followee_id: _2 } })
      %i[ridge friends_of_friends].each do |algorithm|
        User.acts_as_recommendable :followees, through: :follows, algorithm: algorithm
        Recommendable.recompute
        lists = User.recommended_items_for(User.all, limit: 2)
        expect(lists).to eq(User.all.index_with { _1.recommended_followees.first(2) })
        expect(lists[user(1)].map(&:id)).to eq([3, 5])
      end
    end
  end
end
