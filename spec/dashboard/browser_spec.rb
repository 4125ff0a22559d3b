# frozen_string_literal: true

RSpec.describe "The dashboard in a browser", :processes do
  include Browser::Steps

  attr_reader :app, :browser, :address

  let(:pages) { ["", "/explore", "/explore?side=items&id=1", "/explore?side=users&id=1", "/quality", "/map"] }

  def html = %(</title></svg><img src=x onerror="document.title='x'"><script>1</script> & "more")

  before(:context) do
    skip "Chromium is missing. Run bin/setup --servers" unless Browser.installed?
    @app = App.new.install
    app.run "Movie.where(id: 2..30).update_all(title: #{html.inspect})"
    app.rails "recommendable:recompute", "recommendable:evaluate"
    @address = "#{app.serve}/recommendable"
    @browser = Browser.start
  end

  after(:context) do
    browser&.quit
    app&.remove
  end

  it "shows the build" do
    visit ""
    expect(text).to include("User.movies", "Healthy", "1,500", "Ratings per user", "Items with no neighbors",
                            "Similar users")
  end

  it "leads from a search to an item, and from a user to reasons" do
    visit ""
    click "header a", "Explore"
    browser.find_element(name: "q").send_keys("winter bak")
    click "button", "Look up"
    click "td a", "A Winter Bakery III"
    expect([text("h1"), text("tr + tr")]).to match([/Bakery III/, /Winter Bakery.* 0\.\d{3}/])
    visit "/explore?side=users&q=7"
    expect(text).to include("User 7", "Recommended", "Because of", "History", "Similar users")
  end

  it "shows the evaluation beside the baseline, and a map with labeled clusters" do
    visit "/quality"
    expect(text).to match(/do better than.*nDCG\nYour recommendations 0\.\d+\nThe most popular items 0\.\d+/m)
    click "nav a", "Map"
    expect([".dots circle", ".label"].map { all(_1).size }).to eq([60, 5])
  end

  it "keeps a title of HTML as text, and loads nothing else" do
    visit "/explore?#{{ q: html }.to_query}"
    expect([text, browser.find_element(name: "q").attribute(:value)]).to match([include(html), html])
    pages.each do |page|
      visit page
      expect(browser.find_elements(css: "img, script")).to be_empty
      expect(browser.execute_script("return performance.getEntriesByType('resource').length")).to eq(0)
    end
    expect([text(".legend"), browser.logs.get(:browser).map(&:message)]).to match([include(html), []])
  end

  it "fits a phone" do
    Browser.resize(browser, 360, 740)
    widths = pages.map { visit(_1).then { width } }
    expect(widths.uniq).to eq([360])
  ensure
    Browser.resize(browser, 1280, 800)
  end

  it "is closed outside development, and is not loaded before it is asked for" do
    production = { RAILS_ENV: "production", DATABASE_URL: "sqlite3:db/demo.sqlite3", SECRET_KEY_BASE: "x" * 64 }
    closed = app.serve(**production)
    expect(pages.map { app.get("#{closed}/recommendable#{_1}").code }.uniq).to eq(["403"])
    browser.navigate.to("#{closed}/recommendable/map")
    expect(text("body")).to eq("Closed. Say who may enter with Recommendable.config.dashboard_access.")
    browser.logs.get(:browser)
    loaded = "Rails.application.eager_load!; p Recommendable::Dashboard.autoload?(:Controller).nil?"
    expect(app.run(loaded)).to eq("false\n")
  end
end
