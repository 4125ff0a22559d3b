# frozen_string_literal: true

require_relative "app"

# Empty tables for the models of app.rb, and ways to fill them without leaving the database.
module Tables
  module_function

  def connection = ActiveRecord::Base.lease_connection

  # Makes the database if it is missing, and returns the connection.
  def open
    ENV["VERBOSE"] = "false"
    ActiveRecord::Tasks::DatabaseTasks.root = Dir.pwd
    ActiveRecord::Tasks::DatabaseTasks.create(ActiveRecord::Base.connection_db_config)
    ActiveRecord::Base.remove_connection
    ActiveRecord::Base.establish_connection(ENV.fetch("BENCH_DATABASE_URL")).lease_connection
  end

  def create
    Tables.open.tables.each { connection.drop_table(_1) }
    install
    connection.create_table(:users) { _1.integer :shop_id }
    connection.create_table(:books)
    connection.create_table(:ratings) do |table|
      table.bigint :user_id, :book_id
      table.integer :stars
      table.datetime :created_at, default: Time.utc(2025)
    end
  end

  def install
    template = File.expand_path("../../lib/generators/recommendable/templates/migration.rb.tt", __dir__)
    TOPLEVEL_BINDING.eval(ERB.new(File.read(template)).result)
    ActiveRecord::Migration.suppress_messages { CreateRecommendableTables.migrate(:up) }
  end

  # Each column is an expression of n, which counts from 0.
  def fill(table, count, **columns)
    numbers = case connection.adapter_name
              when "PostgreSQL" then "generate_series(0::bigint, #{count - 1}) AS n"
              when "SQLite"
                "(WITH RECURSIVE all_n(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM all_n LIMIT #{count}) " \
                "SELECT n FROM all_n)"
              else "(SELECT seq AS n FROM seq_0_to_#{count - 1}) AS all_n"
              end
    connection.execute(<<~SQL)
      INSERT INTO #{table} (#{columns.keys.join(", ")}) SELECT #{columns.values.join(", ")} FROM #{numbers}
    SQL
  end

  # Users and books from 1, with ratings that are spread evenly over the first users and the first books.
  def library(users:, books:, ratings:, raters: users, rated: books, shop_id: "NULL")
    fill :users, users, id: "n + 1", shop_id: shop_id
    fill :books, books, id: "n + 1"
    fill :ratings, ratings, user_id: "1 + #{quotient("n * #{raters}", ratings)}",
                            book_id: "1 + (n * 7919 + n * n % 10007) % #{rated}", stars: "5 - n * n % 7 % 4"
  end

  def quotient(dividend, divisor) = "#{dividend} #{connection.adapter_name == "Mysql2" ? "DIV" : "/"} #{divisor}"

  def index
    connection.add_index :users, :shop_id
    [%i[user_id book_id], :book_id].each { connection.add_index(:ratings, _1) }
    analyze
  end

  def analyze
    statements = { "PostgreSQL" => "VACUUM ANALYZE", "SQLite" => "ANALYZE" }
    connection.execute(statements.fetch(connection.adapter_name, "ANALYZE TABLE ratings, users, recommendable_lists"))
  end

  def stored_bytes(kind)
    connection.select_value("SELECT SUM(LENGTH(list)) FROM recommendable_lists WHERE kind = '#{kind}'").to_i
  end

  # Keeps the block's memory out of this process.
  def apart(&block)
    ActiveRecord::Base.connection_handler.clear_all_connections!(:all)
    Process.wait(fork(&block))
    abort "a child process failed" unless Process.last_status.success?
  end
end
