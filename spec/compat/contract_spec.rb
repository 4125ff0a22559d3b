# frozen_string_literal: true

# What the gem relies on in private ActiveRecord and Arel. A new Rails that changes any of it fails here first.
RSpec.describe "The contract with ActiveRecord" do
  include Library

  let(:internals) { Recommendable::Internals }

  on_databases do
    before do
      library
      ladder 3
    end

    it "gives has_and_belongs_to_many as a chain, and knows a composite key with no query" do
      User.has_and_belongs_to_many :shelved, class_name: "Book", join_table: :ratings
      expect(internals.reflection(User, :shelved).chain.size).to eq(2)
      pair = model(:Pair) { self.primary_key = %i[a b] }
      expect([pair, Book].map { internals.composite_key_declared?(_1) }).to eq([true, false])
    end

    it "gives an association's joins under the scopes that it is told" do
      [Rating, Book].each { _1.class_eval { default_scope { where(id: 4) } } }
      joins = Rating.unscoped { internals.joins(User, :books, [Rating.default_scoped, Book.unscoped]) }
      expect(joins.map { internals.compile(connection, _1).include?("= 4") }).to eq([true, false])
      expect(internals.apply_scope(Book, ->(_owner) { where(id: 2) }).ids).to eq([2])
    end

    it "tells what a condition is about, and seals one against merge" do
      condition = Book.arel_table[:id].in([1, 2])
      expect(%w[id title].map { internals.about?(condition, _1) }).to eq([true, false])
      expect(Book.where(internals.sealed(condition)).merge(Book.where(id: 2..)).ids).to eq([2])
    end

    it "copies a record, and takes an attribute from one" do
      record = Book.select(:id, :title, "7 AS extra").first
      internals.copy(record).title = "changed"
      expect([internals.take_attribute(record, "extra"), record.attributes]).to eq([7, { "id" => 1, "title" => nil }])
    end

    it "makes a subquery of a relation with a limit and includes" do
      rated = Book.includes(:ratings).where(ratings: { user_id: 1 }).select(:id).limit(5)
      expect(Book.where(Book.arel_table[:id].in(internals.subquery(rated))).ids).to eq([1])
      expect([Book.group(:id), Book.all].map { internals.grouped?(_1.arel) }).to eq([true, false])
    end

    it "reaches the driver and the pools" do
      expect(internals.with_driver(connection) { _1.class.name }).to match(/PG|SQLite3|Mysql2|Trilogy/)
      expect(%i[default other].map { internals.connected_on?(Book, _1) }).to eq([true, false])
    end

    it "tells a shard that was named from the default one" do
      named = [{ role: :writing }, { shard: :default }].map do |choice|
        ActiveRecord::Base.connected_to(**choice) { internals.shard_named?(Book) }
      end
      expect(named).to eq([false, true])
    end

    it "keeps only a relation's conditions, and names their columns" do
      relation = Book.where(id: 2..).where(title: nil).order(:id).limit(1).joins(:ratings)
      expect(internals.plain_relation(Book, relation.values.slice(:where)).ids.sort).to eq([2, 3])
      expect(internals.attributes_in(relation).map(&:name)).to eq(%w[id title])
    end

    it "calls the hooks of a relation, and leaves a lazy join for them to write" do
      calls = []
      hooks = Module.new { include Recommendable::RelationHooks }
      hooks.define_method(:limit_changed) { calls << :limit }
      hooks.define_method(:order_changed) { calls << :order }
      hooks.define_method(:settled) { tap { calls << :settled } }
      hooks.define_method(:load_list) { |_on_record, &usual| usual.call.reverse }
      hooks.define_method(:finish_arel) do |arel|
        calls << :arel
        written = Arel::Nodes::StringJoin.new(Arel.sql("JOIN users ON users.id = books.id"))
        arel.tap { _1.join_sources.map! { |join| join.is_a?(Recommendable::LazyJoin) ? written : join } }
      end

      join = Recommendable::LazyJoin.new(Object.new, User.arel_table)
      relation = internals.extend_relation(Book.all, hooks, join:, order: Book.arel_table[:id].asc, limit: 3).limit(2)
      expect(calls).to eq([:limit])
      expect([relation.map(&:id), calls.uniq]).to eq([[2, 1], %i[limit arel]])
      expect(relation.reverse_order.eager_load(:ratings).map(&:id)).to eq([2, 3])
      expect(calls.uniq).to eq(%i[limit arel order settled])
    end
  end
end
