# frozen_string_literal: true

RSpec.describe "Which ratings count" do
  include Library

  on_databases do
    def neighbors
      Recommendable.recompute
      book(1).similar_books.ids
    end

    context "with a hidden rating" do
      before do
        library(metric: :cosine)
        rate 1 => { 1 => 5, 2 => 5, 3 => 5 }
        Rating.update_all("hidden = (book_id = 3)")
      end

      it "honors a default scope, even inside unscoped" do
        Rating.class_eval { default_scope { where(hidden: false).order(:stars) } }
        expect([neighbors, Rating.unscoped { neighbors }]).to all(eq([2]))
      end

      it "honors the join association's scope" do
        User.has_many :ratings, -> { where(hidden: false) }
        User.has_many :books, through: :ratings
        expect(neighbors).to eq([2])
      end

      it "honors the item association's scope" do
        User.has_many :books, -> { where(ratings: { hidden: false }).where(genre: nil).distinct }, through: :ratings
        expect(neighbors).to eq([2])
      end

      it "honors a default scope with a join" do
        Rating.class_eval { default_scope { joins(:book, :user).where.not(books: { id: 3 }, users: { id: 1 }) } }
        expect(neighbors).to eq([2])
      end

      it "points to scope: for an association's scope that joins the items" do
        User.has_many :ratings, -> { joins(:book).where(books: { genre: nil }) }
        User.has_many :books, through: :ratings
        expect { neighbors }.to raise_error(Recommendable::OptionError, /joins books a second time. Move it to scope:/)
      end

      it "honors scope:" do
        [-> { where(hidden: false) }, ->(ratings) { ratings.where("book_id < 3") }, -> { order(:book_id).limit(2) },
         -> { joins(:book).where(books: { id: 1..2 }) }].each do |scope|
          recommend(metric: :cosine, scope:)
          expect(neighbors).to eq([2])
        end
      end

      it "ignores the caller's scopes and query cache" do
        ActiveRecord::Base.cache do
          expect(Rating.where(hidden: false).scoping { User.none.scoping { neighbors } }).to eq([2, 3])
          connection.uncached(dirties: false) { Rating.where(hidden: true).delete_all }
          expect(neighbors).to eq([2])
        end
      end
    end

    context "with a repeated pair" do
      # Book 2 scores 0, so the Manhattan distance is book 1's score.
      def merged(**options)
        recommend(metric: :manhattan, **options)
        Recommendable.config.batch_size = 1
        Recommendable.recompute
        (1 / book(1).similar_books.first.similar_score).round(3) - 1
      end

      before do
        library
        [{ 1 => 2 }, { 2 => 0 }, { 1 => 5 }].each { rate 1 => _1 }
      end

      it("keeps the later row") { expect(merged).to eq(5) }

      it "goes by time before key, and passes over rows with no time or score" do
        Rating.where(stars: 2).update_all(updated_at: 1.day.from_now)
        rate 1 => { 1 => 4 }
        Rating.where(stars: 4).update_all(updated_at: nil)
        Rating.create!(user_id: 1, book_id: 1, updated_at: 2.days.from_now)
        expect([merged, merged(timestamp: false)]).to eq([2, 4])
      end

      it "takes the mean with neither time nor key" do
        table :ratings, { id: false }, user_id: :bigint, book_id: :bigint, stars: :integer
        Rating.reset_column_information
        Rating.primary_key = nil
        connection.execute("INSERT INTO ratings VALUES (1, 1, 2), (1, 2, 0), (1, 1, 5)")
        expect(merged).to eq(3.5)
      end

      it "follows duplicates: and feedback:" do
        expect([merged(duplicates: :mean), merged(duplicates: :max), merged(feedback: :implicit)]).to eq([3.5, 5, 7])
      end
    end

    it "skips and counts rows that cannot be used" do
      library(stars: "double precision", metric: :cosine)
      rate 1 => { 1 => 5, 2 => 5, 3 => nil, 4 => 5, 5 => 0 }, 2 => { 1 => 5 }
      odd = { postgresql: ["'NaN'", "'-Infinity'"], sqlite: ["9e999", "'n/a, really'"], mysql: %w[NULL NULL] }[database]
      rows = ["(NULL, 1, 5)", *odd.map { "(1, 3, #{_1})" }]
      connection.execute("INSERT INTO ratings (user_id, book_id, stars) VALUES #{rows.join(", ")}")
      Book.delete(4)
      User.delete(2)
      build = Recommendable.recompute.first
      expect([build.ratings, build.skipped]).to eq([3, { null_key: 1, no_score: 3, orphaned: 2 }])
      expect(scored(book(1).similar_books)).to eq([[2, 1.0]])
    end

    it "refuses a score past the limit, and says whose it is" do
      library(stars: "double precision")
      rate 1 => { 2 => 1e60 }
      expect { Recommendable.recompute }.to raise_error(Recommendable::LimitError, /1 gave 2 a score of 1e60/)
    end

    it "reads a user's ratings through the scopes of the moment" do
      library
      ladder 3
      Recommendable.recompute
      expect(user(2).recommended_books.ids).to eq([3])
      Rating.class_eval { default_scope { where.not(book_id: 2) } }
      expect(user(2).recommended_books.ids).to eq([2, 3])
    end

    it "finds no correlation with a constant" do
      library(stars: "double precision", metric: :pearson, min_score: -2)
      rate((1..3).index_with { { 1 => 0.1, 2 => 5, 3 => _1 } })
      expect(neighbors).to be_empty
    end

    it "keeps every digit of large scores" do
      library(stars: "double precision", metric: :pearson)
      rate({ 1 => [1, 1], 2 => [2, 3], 3 => [3, 2] }.transform_values { |x, y| { 1 => 1e8 + (x / (2.0**25)), 2 => y } })
      Recommendable.recompute
      expect(scored(book(1).similar_books)).to list({ 2 => 0.5 })
    end

    { decimal: [4, 2], boolean: [true, false] }.each do |type, (high, low)|
      it "reads #{type} scores" do
        library(stars: type, metric: :pearson)
        rate 1 => { 1 => high, 2 => high, 3 => low }, 2 => { 1 => low, 2 => low, 3 => high }
        expect(neighbors).to eq([2])
      end
    end
  end
end
