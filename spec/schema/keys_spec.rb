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

    def key_everything(type, attribute)
      %i[users stocks].each { |name| connection.execute("CREATE TABLE #{name} (id #{type} PRIMARY KEY)") }
      connection.execute("CREATE TABLE holdings (id #{type} PRIMARY KEY, user_id #{type}, stock_id #{type})")
      model(:Stock)
      model(:Holding) { belongs_to :stock }
      model(:User) { has_many :holdings }
      { Stock => %i[id], User => %i[id], Holding => %i[id user_id stock_id] }.each do |owner, columns|
        columns.each { owner.attribute(_1, attribute) } if attribute
      end
      User.acts_as_recommendable :stocks, through: :holdings, min_overlap: 1, metric: :cosine
    end

    # Returns a user for each set of stocks.
    def holders(*portfolios, &key)
      portfolios.map.with_index(1) do |stocks, number|
        User.create!(id: key.call(number)).tap do |owner|
          stocks.each_with_index { |stock, place| owner.holdings.create!(id: key.call((10 * number) + place), stock:) }
        end
      end
    end

    def every_list(user, stock)
      [stock.similar_stocks, stock.similar_stocks(live: true), stock.similar_stocks.offset(0), user.recommended_stocks,
       Stock.similar_items_for([stock])[stock], User.recommended_items_for([user])[user],
       Stock.recommended_for([stock.id]), Stock.ranked_for(user, exclude: stock)].map(&:to_a)
    end

    def narrowed_lists(user, out, kept)
      options = [Stock.where(id: out), [out]].map { { exclude: _1 } }
      options += [Stock.where(id: kept), kept].map { { among: _1 } }
      options.map { user.recommended_stocks(**_1).varied(seed: 1).to_a }
    end

    # The block makes a key of a number.
    def expect_every_read(type, attribute: nil, &key)
      key_everything(type, attribute)
      a, b, c = (1..3).map { Stock.create!(id: key.call(_1)) }
      user, other = holders([a], [a, b, c], [a, b], &key)
      Recommendable.config.batch_size = 2
      Recommendable.recompute
      expect([every_list(user, a), narrowed_lists(user, b.id, c.id)]).to match([all(eq([b, c])), all(eq([c]))])
      expect([user.explain_recommendation(b).keys, user.similar_users]).to match([[a], include(other)])
    end

    it "takes a column that is called uuid" do
      skip "MySQL has no such type" if database == :mysql && !connection.mariadb?
      expect_every_read("uuid") { format("%08d-1234-4234-8234-123456789012", _1) }
    end

    it "takes keys of a fixed length, and joins by their index" do
      expect_every_read("char(26)") { format("01ARZ3NDEKTSV4RRFFQ69G5F%02d", _1) }
      next unless database == :postgresql

      connection.execute("SET enable_seqscan = off; SET enable_mergejoin = off; SET enable_hashjoin = off")
      expect(Stock.first.similar_stocks.offset(0).explain.inspect).to match(/Index Cond: \(id = .*ranked_key/)
    end

    it "takes binary keys on MySQL, and refuses them elsewhere" do
      if database == :mysql
        expect_every_read("binary(16)") { [0x99, 0x2C, 0, 0xFF, _1].pack("C4x11C") }
      else
        stocks :binary
        expect { Recommendable.recompute }.to raise_error(Recommendable::OptionError, /keys must be integers/)
      end
    end

    it "takes keys that the model gives a type of its own" do
      prefixed = Class.new(ActiveModel::Type::Value) do
        def cast(value) = value && (value.start_with?("id_") ? value : raise(ArgumentError, "#{value} is no id"))
        def serialize(value) = cast(value)&.delete_prefix("id_")
        def deserialize(value) = value && "id_#{value}"
      end
      expect_every_read("varchar(20)", attribute: prefixed.new) { "id_k#{_1}" }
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
