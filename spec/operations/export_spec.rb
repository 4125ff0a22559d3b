# frozen_string_literal: true

RSpec.describe "Export" do
  include Library

  on_databases do
    around { |example| Dir.mktmpdir { |folder| Dir.chdir(folder) { example.run } } }

    def export(**env) = Recommendable::Operations::Tasks.new(env.transform_keys(&:to_s), StringIO.new).run(:export)

    def text_keys(keys)
      table :users
      table :books, { id: :string }
      table :ratings, user_id: :bigint, book_id: :string, stars: :integer
      model :Book
      model(:Rating) { belongs_to :book }
      model(:User) { has_many :ratings }
      recommend(metric: :cosine)
      rate 1 => keys.index_with(5)
      Recommendable.recompute
    end

    it "writes keys that stay text in a spreadsheet" do
      text_keys ["007", "=1+1", "@a", "AAPL", "SEPT2", "é,\"x"]
      export(FILE: "out.csv")
      rows = CSV.read("out.csv", encoding: "bom|utf-8")
      expect(rows.first(2)).to eq([%w[record neighbor score], %w['007 '=1+1 1.0]])
      expect(rows.drop(1).map(&:first).tally).to eq(["'007", "'=1+1", "'@a", "AAPL", "'SEPT2", "é,\"x"].index_with(5))
    end

    it "replaces a table of its own, without records that are gone" do
      text_keys ["007", "7", "it's"]
      export(TABLE: "pairs")
      Book.delete("7")
      export(TABLE: "pairs")
      expect(connection.primary_keys("pairs")).to eq(%w[record neighbor])
      expect(connection.select_rows("SELECT * FROM pairs").sort).to eq([["007", "it's", 1.0], ["it's", "007", 1.0]])
    end

    it "writes every page of users" do
      library(metric: :cosine, neighbors: 1)
      rate((1..450).index_with { { 1 => 5 } })
      Recommendable.recompute
      export(FILE: "out.csv", PART: "similar_users")
      expect(CSV.read("out.csv").drop(1).map { _1.first.to_i }).to match_array(1..450)
    end

    it "writes each user's recommendations" do
      library
      ladder 4
      Recommendable.recompute
      export(FILE: "out.csv", PART: "recommendations", LIMIT: "2")
      export(TABLE: "picks", PART: "recommendations", LIMIT: "2")
      expected = User.order(:id).flat_map { |user| user.recommended_books.first(2).map { [user.id, _1.id] } }
      header, *rows = CSV.read("out.csv", encoding: "bom|utf-8")
      expect([header, rows.map { _1.first(2).map(&:to_i) }]).to eq([%w[record item score], expected])
      expect(connection.select_rows("SELECT record, item FROM picks")).to match_array(expected).and be_many
    end

    it "harms neither another table nor an earlier file" do
      library
      File.write("out.csv", "earlier")
      expect { export(TABLE: "ratings") }
        .to raise_error(SystemExit).and output(/exists, and is not an export/).to_stderr
      expect { export(FILE: "out.csv") }.to raise_error(SystemExit).and output(/never been built/).to_stderr
      expect(File.read("out.csv")).to eq("earlier")
    end
  end
end
