# frozen_string_literal: true

RSpec.describe "The dashboard" do
  include Agreement
  include Library
  include Pages
  include Processes

  on_databases do
    before { Recommendable.config.dashboard_access = ->(_request) { true } }

    it "says what to run before any build or evaluation" do
      library
      rate Library::CLASSIC
      expect(all_pages.join).to include("Never built", "recommendable:evaluate", "There is no build yet")
      expect(all_pages.join).not_to include("active build")
    end

    it "shows the figures of the status, with what to do" do
      library(metric: :weighted_pearson)
      rate Library::CLASSIC
      add Book, [7]
      Recommendable.recompute
      figures = ["2.8 on average, and 100% have under 4", "1 (14%)", "3 (43%)", "Remove min_overlap: 1"]
      expect([page("/"), status]).to all(include(*figures))
    end

    it "shows a running build, and a failed one" do
      library
      rate Library::CLASSIC
      running = nil
      expect { recompute_until(:similar_users) { raise "<b>boom</b>" if (running = page("/")) } }.to raise_error(/boom/)
      expect([running, page("/")]).to match([/Being recomputed by process/, /failed.*&lt;b&gt;boom/])
    end

    it "keeps the last evaluation of the recommender as it is declared, across builds" do
      library
      rate random_ratings(30, 20)
      results = [{ k: 3 }, { k: 5 }, { k: 7, algorithm: :als }].map { Recommendable.evaluate(User, **_1) }
      Recommendable.recompute
      figures = [results[1], results[1].baseline].map { format("%.4f", _1.ndcg) }
      expect(page("/quality")).to include("top 5", *figures)
    end

    it "labels the map with the build's prototypes" do
      library(clusters: 3, factors: 16)
      rate grouped_ratings(groups: 3, users: 60, books: 30)
      Recommendable.recompute
      legend = page("/map").split("legend").last
      expect(legend.scan(/Book \d+/)).to eq(Book.taste_clusters.map { "Book #{_1.prototype.id}" })
    end

    it "pages through every rating once, the newest first" do
      library
      rate 1 => (1..45).index_with(3)
      Rating.update_all(updated_at: nil)
      Rating.where(book_id: 3..).update_all(updated_at: Time.utc(2020, 1, 2))
      Rating.where(book_id: 7).update_all(updated_at: Time.utc(2021, 3, 4), stars: 1)
      shown = [-1, 2, 10**30].map { words("/explore", side: :users, id: 1, page: _1)[/History.*/] }
      expect(shown.join.scan(/Book (\d+)/).flatten.map(&:to_i)).to eq([7, *45.downto(1).to_a - [7]])
      expect(shown.first).to include("Book 7 1 2021-03-04 Book 45 3 2020-01-02", "1 to 20 of 45")
    end

    it "merges the rows of several signals by their times" do
      library
      table :views, user_id: :bigint, book_id: :bigint, created_at: :datetime
      model(:View) { belongs_to :book }
      User.has_many :views
      User.has_many :viewed, through: :views, source: :book
      User.acts_as_recommendable(:books) { %i[books viewed].each { signal _1 } }
      rate 1 => { 1 => 5, 2 => 5, 3 => 5 }
      Rating.find_each { _1.update!(updated_at: Time.utc(2020, 1, 2 * _1.book_id)) }
      View.create!(user_id: 1, book_id: 1, created_at: Time.utc(2020, 1, 5))
      expect(words("/explore", side: :users, id: 1).scan(/Book \d \w+/))
        .to eq(["Book 3 Books", "Book 1 Viewed", "Book 2 Books", "Book 1 Books"])
    end

    it "finds words in any order, case and accents, and says when it has not checked every label" do
      library
      titles = ["Father", "Misérables, Les", "Matrix, The", "Schindler's List", "ВОЙНА и мир", "Her", nil]
      titles.each.with_index(1) { |title, id| Book.create!(id:, title:) }
      queries = ["miserables", "The MATRIX", "schindlers", "война", "Book 7"]
      found = queries.map { page("/explore", q: _1)[/<h1>(.*)</, 1] }
      expect(found).to eq([titles[1], titles[2], "Schindler&#39;s List", titles[4], "Book 7"])
      expect(words("/explore", q: "her")).to include("2 matches Item Id Her 6 Father 1")

      stub_const("Recommendable::Dashboard::Search::REACH", 2)
      Recommendable.config.dashboard_label = ->(book) { "Shelf #{book.id * 111}" }
      expect([words("/explore", q: "shelf 666"), page("/explore", q: "shelf 666", all: 1)])
        .to match([/Check them all/, /<h1>Shelf 666/])
    end

    it "draws the most rated items where nothing says which are popular" do
      stub_const("Recommendable::Dashboard::Map::ITEMS", 3)
      library(build: %i[similar_items], metric: :cosine)
      rate((1..12).index_with { |user| (user..12).index_with(5) })
      Recommendable.recompute
      expect(page("/map").scan(/<title>Book (\d+)/).flatten).to eq(%w[12 11 10])
    end

    it "keeps the other lists where candidates: has no answer for one" do
      library(candidates: ->(user) { Book.where.not(id: user.books.ids) })
      rate Library::CLASSIC
      Recommendable.recompute
      expect(all_pages.values_at(1, 3, 5)).to match([/asked about nil/, /rated most often/, /Because of/])
    end

    it "takes any search as text, and any label" do
      library
      rate Library::CLASSIC
      book(1).update!(title: "100% <i>")
      expect(["%", "_", "'", "1x", "\0", "9" * 30, "!"].map { page("/explore", q: _1).include?("Nothing was found") })
        .to eq([false, true, true, true, false, true, true])
      Recommendable.config.dashboard_label = ->(record) { record.title&.html_safe }
      expect(page("/explore", id: 1)).to include("100% &lt;i&gt;")
      answers = [get("/explore", q: { a: 1 }), get("/else"), get("/map", target: "x"), get("/", verb: "POST")]
      expect(answers.map(&:status)).to eq([200, 404, 404, 405])
    end

    context "with tenants" do
      before do
        library(tenant: :shop_id)
        [User, Book].each { connection.add_column(_1.table_name, :shop_id, :integer) }
        [User, Book].each(&:reset_column_information)
        rate 1 => { 1 => 5, 2 => 5, 11 => 5 }, 2 => { 1 => 5 }, 3 => { 3 => 5 }, 11 => { 11 => 5, 12 => 5 },
             12 => { 13 => 5 }
        [User, Book].each { _1.update_all("shop_id = CASE WHEN id < 10 THEN 1 ELSE 2 END") }
        Book.where(shop_id: 2).update_all(title: "Theirs")
        Recommendable.recompute
      end

      it "shows one tenant's records at a time" do
        ours, theirs = [1, 2].map { "User.books (tenant #{_1})" }
        expect(all_pages(target: ours).join + get("/explore", target: ours, id: 11).body).not_to include("Theirs")
        expect(page("/explore", target: theirs, id: 11)).to include("Theirs")
      end

      it "needs no current tenant" do
        Book.class_eval { default_scope { where(shop_id: nil) } }
        expect(page("/explore", id: 1)).to include("Book 2")
        expect(book(1).similar_books).to be_empty
      end

      it "finds only the tenant's own users in a table that all share" do
        connection.remove_column :users, :shop_id
        connection.add_column :ratings, :shop_id, :integer
        [User, Rating].each(&:reset_column_information)
        Rating.update_all("shop_id = CASE WHEN user_id < 10 THEN 1 ELSE 2 END")
        recommend(tenant: :shop_id)
        expect(page("/explore", side: :users).scan(/User (\d+)/).flatten).to eq(%w[1 2 3])
      end

      %i[ratings users books].each do |holder|
        it "shows nothing of another tenant's size, when only #{holder} has the column" do
          (%i[users books] - [holder]).each { connection.remove_column _1, :shop_id }
          connection.add_column :ratings, :shop_id, :integer if holder == :ratings
          [User, Book, Rating].each(&:reset_column_information)
          Rating.where(user_id: 1, book_id: 11).delete_all
          recommend(tenant: :shop_id)
          before, after = [0, 40].map do |more|
            rate((100...(100 + more)).index_with { { _1 => 5, 11 => nil } })
            column = holder == :ratings ? "user_id" : "id"
            connection.update("UPDATE #{holder} SET shop_id = CASE WHEN #{column} < 10 THEN 1 ELSE 2 END")
            Recommendable.recompute
            target = "User.books (tenant 1)"
            [words("/", target:)[/What the build read.*(?=It took)/], words("/explore", target:, side: :users)]
          end
          expect(after).to eq(before).and match([include("Users 3 Items 3 Ratings 4"), end_with("User 3 3")])
        end
      end

      it "gives a command that recomputes just that recommender and tenant" do
        recommend(tenant: :shop_id, as: :other)
        settings = words("/", target: "User.other (tenant 2)")[/recommendable:recompute (.*?)\. /, 1]
        Recommendable::Operations::Tasks.new(settings.split.to_h { _1.split("=") }, StringIO.new).run(:recompute)
        expect([1, 2].map { words("/", target: "User.other (tenant #{_1})") }).to match([/Never built/, /Healthy/])
      end

      it "shows a visitor only the tenants that the app allows them" do
        Recommendable.config.dashboard_access = ->(request, shop_id) { request.params[:mine].to_i == shop_id }
        expect(all_pages(mine: 1).join).to include("tenant 1").and(satisfy { !_1.match?(/tenant\W2|Theirs/) })
        expect([get("/map", mine: 1, target: "User.books (tenant 2)"),
                get("/", mine: 3)].map(&:status)).to eq([404, 403])
      end
    end
  end

  on_databases(:sqlite) do
    it "opens only for true, and tells others nothing" do
      library
      connection.drop_table :recommendable_builds
      statuses = [nil, false, "an error message", true].map do |answer|
        Recommendable.config.dashboard_access = proc { answer }
        get("/").status
      end
      expect([statuses, get("/").body]).to match([[403, 403, 403, 503], /recommendable:install/])
    end

    it "shows content alone" do
      table :books, title: :string
      model(:Book).acts_as_recommendable { text :title }
      ["Red Mars", "Blue Mars", "Blue Moon"].each { Book.create!(title: _1) }
      Recommendable.recompute
      Recommendable.config.dashboard_access = proc { true }
      expect(all_pages.values_at(3, 4)).to all(include("Blue Mars"))
    end
  end
end
