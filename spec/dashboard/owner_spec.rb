# frozen_string_literal: true

require "puma"

# The server runs in this process, so that an example can change the macro and stop a recompute halfway.
RSpec.describe "An owner at the dashboard", :processes do
  include Agreement
  include Browser::Steps
  include Library
  include Processes

  attr_reader :browser, :address

  before(:context) do
    skip "Chromium is missing. Run bin/setup --servers" unless Browser.installed?
    executor = lambda do |env|
      Recommendable::Engine.call(env)
    ensure
      ActiveRecord::Base.connection_handler.clear_active_connections!(:all)
    end
    @server = Puma::Server.new(executor)
    @address = "http://127.0.0.1:#{@server.add_tcp_listener("127.0.0.1", 0).addr[1]}"
    @server.run
    @browser = Browser.start
  end

  after(:context) do
    browser&.quit
    @server&.stop(true)
  end

  def seen(page) = visit(page).then { text }

  def search(words) = visit("/explore").then { press("[name=q]", keys: words) }

  def add_times = Rating.update_all("updated_at = datetime('2025-01-01', (id * 7919 % 300) || ' days')")

  { "a laptop" => 1280, "a phone" => 360 }.each do |device, pixels|
    context "with #{device} and its keyboard" do
      on_databases(:sqlite) do
        before do
          Recommendable.config.dashboard_access = ->(_request) { true }
          Browser.resize(browser, pixels, 800)
          library
          rate grouped_ratings(groups: 3, users: 150, books: 90)
        end

        after { expect(width).to be <= pixels }

        it "is given the real reasons as links, even those that candidates: hides" do
          recommend(candidates: -> { Book.where.not(id: Rating.where(user_id: 1).select(:book_id)) })
          Recommendable.recompute
          visit ""
          press "[name=q]", keys: "User 1"
          press "td a", "User 1"
          kinds = user(1).recommended_books.map { _1.recommendation_score.positive? ? /Because of.*hidden/ : /fills/ }
          expect(all("#recommended small").map(&:text)).to match(kinds)
          expect(all("th").map(&:text)).to include("Score", "Rating", "Similarity")
          reason = text("#recommended small a")
          press "#recommended small a"
          expect([text("h1"), browser.title]).to match([reason, start_with(reason)])
        end

        it "loses a verdict that a rebuild has made void" do
          Recommendable.recompute
          Recommendable.evaluate(User)
          expect(seen("/quality")).to include("do better than").and(satisfy { !_1.match?(/ridge|held-out/) })
          recommend(algorithm: :popular)
          Recommendable.recompute
          expect([seen(""), seen("/quality")].grep(/options differ: algorithm/).grep_v(/better than/).size).to eq(2)
        end

        it "keeps their tenant from page to page, and sees only its totals" do
          connection.add_column :ratings, :shop_id, :integer
          Rating.reset_column_information
          Rating.update_all("shop_id = CASE WHEN user_id > 120 THEN 2 ELSE 1 END")
          recommend(tenant: :shop_id)
          Recommendable.recompute
          visit ""
          press "h2 a", "tenant 2"
          titles = %w[Explore Quality Map Overview].map { press("header a", _1).then { browser.title } }
          expect([titles.uniq.grep(/tenant 2/).size, text("dl")]).to match([4, /\AUsers\n30\n/])
        end

        it "is told to wait for a first build, and what to do when one fails, dies or grows old" do
          during = nil
          recompute_until(:similar_users) { during = ["", "/explore?id=1", "/map"].map { seen(_1) } }
          expect(during.grep(/first build is under way/).grep_v(/recommendable:recompute|active build/).size).to eq(3)
          connection.update("UPDATE recommendable_builds SET updated_at = #{connection.quote(250.days.ago)}")
          expect(seen("")).to include("The build is old", "8 months ago")
          expect { recompute_until(:similar_users) { raise IOError } }.to raise_error(IOError)
          expect(seen("")).to include("IOError", "is still serving", "run bin/rails recommendable:recompute")
          child { recompute_until(:similar_users) { Process.kill("KILL", Process.pid) } }.call
          expect([seen(""), all("#health .bar")]).to match([/A recompute has died.*is still serving/m, []])
        end

        it "sees a new rating first, and can page to the oldest" do
          rate 1 => (100..130).index_with(5).merge(131 => 1)
          visit "/explore?side=users&id=1"
          expect(text("#rows tr + tr")).to start_with("Book 131 1 ")
          press ".pager a", "Last"
          expect(all("#rows td a").last.text).to eq("Book #{Rating.where(user_id: 1).first.book_id}")
        end

        it "finds films as they would say them" do
          Book.where(id: 1..60).update_all("title = 'Superhero ' || id")
          films = { "The Matrix" => "Matrix, The (1999)", "miserables" => "Misérables, Les (1995)", "Up" => "Up (2009)",
                    "star wars empire" => "Star Wars: The Empire Strikes Back", "Her" => "Her (2013)" }
          films.each_value { Book.create!(title: _1) }
          found = films.keys.map { search(_1).then { all("#rows").any? ? text("#rows td a") : text("h1") } }
          expect(found).to eq(films.values)
          press ".pager a", "Next"
          expect(text(".pager")).to include("21 to 40 of 61")
        end

        it "goes from a label on the map to its members, whose dots are apart and big enough to hit" do
          recommend(build: %i[similar_items])
          Recommendable.recompute
          expect(seen("/map")).to include("rated most often")
          cells = browser.page_source.scan(/<circle transform="(.*?)"/).uniq
          expect([cells.size, all(".label circle").first.rect.width]).to match([90, be >= 22])
          press ".label"
          dots = all(".close-up circle").map(&:rect)
          expect([dots.uniq.size, dots.map(&:width).min]).to match([all(".members a").size, be >= 24])
          member = text(".members a")
          click ".close-up a"
          expect(text("h1")).to eq(member)
        end

        it "sees the last builds' accuracy, what is trending, and how scores and time are read" do
          add_times
          backtests = Array.new(2) { Recommendable.recompute.first.time[:backtest] }
          expect(seen("")).to match(/returning users, the recommendations do.*as opinions.*How it uses time/m)
          press "a", "See the figures"
          expect(%w[ndcg trending popular].map { all(".plot .#{_1} circle").size }.uniq).to eq([backtests.sum(&:size)])
          all("summary").first.send_keys(:enter)
          expect(text("details")).to include(format("%.4f", backtests.last.dig(:returning, :ndcg)))
          press "header a", "Explore"
          expect(all("#trending td a").map(&:text)).to eq(Book.trending_items.map { "Book #{_1.id}" })
        end
      end
    end
  end
end
