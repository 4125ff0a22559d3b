# frozen_string_literal: true

require "rack/mock"

RSpec.describe "The dashboard" do
  include Agreement
  include Library
  include Processes

  def get(path, verb: "GET", **query)
    Rack::MockRequest.new(Recommendable::Engine).request(verb, "#{path}?#{query.to_query}", script_name: "/at")
  end

  def page(path, **query) = get(path, **query).tap { expect(_1.status).to eq(200) }.body.split("<main>").last

  def pages = [["/"], ["/explore"], ["/quality"], ["/map"], *%w[items users].map { ["/explore", { side: _1, id: 1 }] }]

  def all_pages(**query) = pages.map { |path, own| page(path, **own.to_h, **query) }

  on_databases do
    before { Recommendable.config.dashboard_access = ->(_request) { true } }

    it "says what to run before any build or evaluation" do
      library
      rate Library::CLASSIC
      expect(all_pages.join).to include("Never built", "recommendable:evaluate", "the active build has none")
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
      expect(page("/quality")).to include("The top 5", *figures)
    end

    it "labels the map with the build's prototypes" do
      library(clusters: 3, factors: 16)
      rate grouped_ratings(groups: 3, users: 60, books: 30)
      Recommendable.recompute
      legend = page("/map").split("legend").last
      expect(legend.scan(/Book \d+/)).to eq(Book.taste_clusters.map { "Book #{_1.prototype.id}" })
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
        expect(all_pages(target: ours).join + page("/explore", target: ours, id: 11)).not_to include("Theirs")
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
