# frozen_string_literal: true

RSpec.describe "Keys" do
  on_databases do
    def stocks(type, **options)
      table :users
      connection.create_table(:stocks, id: false) { _1.column :ticker, type, primary_key: true, **options }
      table :holdings, user_id: :bigint
      connection.add_column :holdings, :ticker, type, **options
      model(:Stock) { self.primary_key = "ticker" }
      model(:Holding) { belongs_to :stock, foreign_key: :ticker }
      model :User do
        has_many :holdings
        has_many :stocks, through: :holdings
        acts_as_recommendable :stocks, min_overlap: 1, metric: :jaccard, limit: 50
      end
    end

    def expect_round_trip(keys)
      User.create!(id: 1).stocks = keys.map { Stock.create!(ticker: _1) }
      Recommendable.config.batch_size = 2
      Recommendable.recompute
      Stock.find(keys).each { expect(lists_of(_1)).to all(eq(keys.sort - [_1.ticker])) }
    end

    def lists_of(stock)
      similar = stock.similar_stocks
      loaded = [similar, similar.limit(50), Stock.similar_items_for([stock])[stock]]
      [similar.pluck(:ticker), *loaded.map { _1.map(&:ticker) }]
    end

    it "keeps UUIDs" do
      stocks(database == :postgresql ? :uuid : :string)
      expect_round_trip(%w[8a 8b 00 ff 12].map { "#{_1}345678-1234-4234-8234-123456789012" })
    end

    it "keeps strings that look like numbers apart" do
      stocks :string
      expect_round_trip %w[AAPL 007 7]
    end

    it "keeps any text as text" do
      stocks :string, **({ collation: "utf8mb4_bin" } if database == :mysql).to_h
      expect_round_trip %w[a,b 50% %2C NULL A a ? $1] + ["'); DROP TABLE stocks; --", "\"{x}\"\\", " é😀\n"]
    end

    it "keeps integers of any size" do
      stocks :bigint
      expect_round_trip [-(2**63), -5, 0, 2**32, (2**63) - 1]
    end

    it "reads a join table that is keyed by UUID" do
      stocks :string
      connection.create_table(:holdings, force: true, id: database == :postgresql ? :uuid : :string) do |t|
        t.bigint :user_id
        t.string :ticker
      end
      Holding.before_create { self.id = SecureRandom.uuid }
      expect_round_trip %w[A B C D E]
    end

    it "follows an association's own primary_key" do
      table :users
      table :books, isbn: :string
      table :loans, user_id: :bigint, isbn: :string
      model :Book
      model(:Loan) { belongs_to :book, foreign_key: :isbn, primary_key: :isbn }
      model :User do
        has_many :loans
        acts_as_recommendable :books, through: :loans, min_overlap: 1, metric: :cosine
      end
      books = %w[b a].map { Book.create!(isbn: _1) }
      User.create!.then { |user| books.each { user.loans.create!(book: _1) } }
      Recommendable.recompute
      expect(books.first.similar_books.map { [_1, _1.similar_score] }).to eq([[books.last, 1.0]])
    end

    it "refuses a composite primary key when the class loads" do
      expect do
        model :User do
          self.primary_key = %i[shop_id id]
          acts_as_recommendable :books
        end
      end.to raise_error(Recommendable::OptionError, /User has a composite primary key/)
    end

    it "reads a join table with a composite primary key" do
      stocks :string
      table :holdings, { primary_key: %i[user_id ticker] }, user_id: :bigint, ticker: :string
      expect_round_trip %w[A B C D]
    end
  end
end
