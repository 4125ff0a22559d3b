# frozen_string_literal: true

RSpec.describe "Connections" do
  include Library

  def install_and_rate(base, ratings)
    @connection = base.lease_connection
    CreateRecommendableTables.new.exec_migration(connection, :up)
    table :users
    table :books
    table :ratings, user_id: :bigint, book_id: :bigint, stars: :integer
    rate ratings
  end

  on_databases :sqlite do
    around { |example| Dir.mktmpdir { |folder| Dir.chdir(folder) { example.run } } }

    after do
      handler = ActiveRecord::Base.connection_handler
      handler.connection_pool_list(:all).each do |pool|
        %w[Elsewhere Queued].each { handler.remove_connection_pool(_1, role: pool.role, shard: pool.shard) }
      end
    end

    def models_on(**connections)
      model(:Elsewhere) { self.abstract_class = true }.connects_to(**connections)
      model :Book, Elsewhere
      model(:Rating, Elsewhere) { belongs_to :book }
      model(:User, Elsewhere) { has_many :ratings }
      recommend(metric: :cosine)
    end

    def file(name, **options) = { adapter: "sqlite3", database: File.expand_path("#{name}.sqlite3"), **options }

    it "keeps its tables on the models' own database" do
      models_on database: { writing: file(:second) }
      install_and_rate Elsewhere, 1 => { 1 => 5, 2 => 5 }
      Recommendable.recompute
      expect(book(1).similar_books.ids).to eq([2])
      expect(ActiveRecord::Base.lease_connection.select_value("SELECT COUNT(*) FROM recommendable_builds")).to eq(0)
    end

    it "builds every shard, and reads the current one" do
      models_on shards: { one: { writing: file(:one) }, two: { writing: file(:two) } }
      shards = { one: 2, two: 3 }
      shards.each do |shard, id|
        Elsewhere.connected_to(shard:) { install_and_rate Elsewhere, 1 => { 1 => 5, id => 5 } }
      end
      expect(Recommendable.recompute.size).to eq(2)
      expect(Elsewhere.connected_to(shard: :two) { Recommendable.recompute }.size).to eq(1)
      shards.each do |shard, id|
        expect(Elsewhere.connected_to(shard:) { [book(1).similar_books.ids, Book.recommended_for([1]).ids] })
          .to all(eq([id]))
      end
    end

    it "leaves a job queue's own database where it is, and works on a shard that a request has locked" do
      models_on shards: { one: { writing: file(:one) }, two: { writing: file(:two) } }
      model(:Queued) { self.abstract_class = true }.connects_to(database: { writing: file(:queue) })
      %i[one two].each { |shard| Elsewhere.connected_to(shard:) { install_and_rate Elsewhere, 1 => { 1 => 5 } } }
      seen = Recommendable::Target.each([definition]).map { [Book.current_shard, Queued.connection_db_config.database] }
      expect(seen).to eq(%i[one two].product([file(:queue)[:database]]))

      Elsewhere.connected_to(shard: :two) do
        target = Recommendable::Target.new(definition, nil, :two)
        expect(Elsewhere.prohibit_shard_swapping { target.enter { book(1).id } }).to eq(1)
      end
    end

    it "reads and recomputes under a read-only role" do
      models_on database: { writing: file(:main), reading: file(:main, replica: true, readonly: true) }
      install_and_rate Elsewhere, 1 => { 1 => 5, 2 => 5 }, 2 => { 1 => 5 }
      ActiveRecord::Base.connected_to(role: :reading) do
        Recommendable.recompute
        expect([book(1).similar_books.ids, user(2).recommended_books.ids]).to all(eq([2]))
      end
    end
  end

  on_databases do
    it "quotes the names of its tables" do
      library(metric: :cosine)
      ladder 2
      [User, Book, Rating].each(&:table_name)
      CreateRecommendableTables.migrate(:down)
      ActiveRecord::Base.table_name_prefix = "My_"
      CreateRecommendableTables.migrate(:up)
      Recommendable.recompute
      expect([book(1).similar_books.ids, Recommendable.status.size]).to eq([[2], 1])
    ensure
      ActiveRecord::Base.table_name_prefix = ""
    end
  end

  on_databases :postgresql do
    it "writes lists that row security covers" do
      library(metric: :cosine)
      ladder 2
      connection.execute(<<~SQL)
        DROP ROLE IF EXISTS guarded; CREATE ROLE guarded;
        GRANT pg_read_all_data, pg_write_all_data TO guarded;
        ALTER TABLE recommendable_lists ENABLE ROW LEVEL SECURITY;
        CREATE POLICY everyone ON recommendable_lists USING (true);
        SET ROLE guarded
      SQL
      Recommendable.recompute
      expect(book(1).similar_books.ids).to eq([2])
    ensure
      connection.execute("RESET ROLE; DROP ROLE IF EXISTS guarded")
    end

    it "keeps the model of each schema, where each tenant has one" do
      schemas = %w[north south east]
      schemas.each do |name|
        connection.execute("DROP SCHEMA IF EXISTS #{name} CASCADE; CREATE SCHEMA #{name}")
        connection.schema_search_path = name
        CreateRecommendableTables.migrate(:up)
        library
        ladder 3
        Recommendable.recompute
      end
      counts = (schemas * 2).map do |name|
        connection.schema_search_path = name
        queries { Book.popular_items.load }.size
      end
      expect(counts).to match([*[be > 2] * 3, 2, 2, 2])
    ensure
      connection.execute("DROP SCHEMA IF EXISTS #{schemas.join(", ")} CASCADE")
    end
  end

  on_databases :postgresql, :mysql do
    it "shrinks its batches to fit a statement timeout" do
      sleep = database == :mysql ? "SLEEP(0.01)" : "length(pg_sleep(0.01 + stars * 0)::text)"
      library(metric: :cosine, score: Arel.sql("stars + #{sleep}"))
      ladder 10
      setting = connection.try(:mariadb?) ? "max_statement_time = 0.3" : "max_execution_time = 300"
      connection.execute("SET #{database == :mysql ? setting : "statement_timeout = 300"}")
      expect(Recommendable.recompute.first.counts).to include(rows: 55, ratings: 55)
    end
  end

  on_databases :mysql do
    it "shrinks a batch that the server would cut short" do
      table :users
      table :books, { id: "varchar(700) CHARACTER SET ascii" }
      table :ratings, user_id: :bigint, book_id: "varchar(700) CHARACTER SET ascii", stars: :integer
      model :Book
      model(:Rating) { belongs_to :book }
      model(:User) { has_many :ratings }
      recommend(build: :similar_items)
      # Commas take three bytes each in a batch.
      books = ("a".."j").index_with(5).transform_keys { _1.ljust(700, ",") }
      users = (connection.select_value("SELECT @@max_allowed_packet") / 20_000) + 1
      (1..users).each_slice(500) { rate _1.index_with(books) }
      expect(Recommendable.recompute.first.counts).to include(ratings: users * 10, orphaned: 0)
    end
  end

  on_databases :postgresql do
    def server(name) = ENV.fetch("RECOMMENDABLE_#{name}_URL") { skip "needs bin/with-servers" }

    before do
      library(metric: :cosine)
      ladder 3
    end

    it "works through a transaction pooler" do
      ActiveRecord::Base.establish_connection("#{server("POOLER")}&prepared_statements=false&advisory_locks=false")
      Recommendable.recompute
      expect([book(1).similar_books.ids, user(1).recommended_books.ids]).to all(eq([2, 3]))
    end

    it "reads ratings from a replica, and writes to the primary" do
      handler = ActiveRecord::Base.connection_handler
      replica = handler.establish_connection("#{server("REPLICA")}&replica=true", role: :reading).lease_connection
      position = connection.select_value("SELECT pg_current_wal_lsn()::text")
      Timeout.timeout(60) { sleep 0.05 until replica.select_value("SELECT pg_last_wal_replay_lsn() >= '#{position}'") }
      Recommendable.config.reading_role = :reading
      ActiveRecord::Base.transaction do
        rate 9 => { 1 => 5 }
        expect([Recommendable.recompute.first.ratings, book(1).similar_books.ids]).to eq([6, [2, 3]])
      end
    ensure
      handler.remove_connection_pool("ActiveRecord::Base", role: :reading)
    end
  end
end
