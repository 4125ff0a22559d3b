# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

# Fills the tables from a CSV file: serial keys, timestamps and an index on users, as a Rails app would have.
path = ARGV.first
connection = ActiveRecord::Base.lease_connection
loaded = "loaded_#{File.basename(path, ".csv").tr("-", "_")}"
at_exit { Measure.report }
return if connection.table_exists?(loaded)

connection.tables.each { connection.drop_table(_1) }
template = File.expand_path("../../lib/generators/recommendable/templates/migration.rb.tt", __dir__)
TOPLEVEL_BINDING.eval(ERB.new(File.read(template)).result)
ActiveRecord::Migration.suppress_messages { CreateRecommendableTables.migrate(:up) }

connection.create_table(:users)
connection.create_table(:books) { _1.string :title, default: "A title" }
connection.create_table(:ratings) do |t|
  t.bigint :user_id, :book_id
  t.integer :stars
  t.datetime :created_at, :updated_at, default: Time.utc(2025)
end

if connection.adapter_name == "PostgreSQL"
  driver = connection.raw_connection
  driver.copy_data("COPY ratings (user_id, book_id, stars) FROM STDIN (FORMAT csv)") do
    File.open(path) { |file| driver.put_copy_data(file.read(1 << 20)) until file.eof? }
  end
else
  File.foreach(path, chomp: true).each_slice(50_000) do |lines|
    connection.execute("INSERT INTO ratings (user_id, book_id, stars) VALUES (#{lines.join("),(")})")
  end
end
connection.add_index(:ratings, :user_id)
{ User => :user_id, Book => :book_id }.each do |model, key|
  (1..Rating.maximum(key)).each_slice(50_000) { |ids| model.insert_all(ids.map { { id: _1 } }) }
end
connection.execute("VACUUM ANALYZE") if connection.adapter_name == "PostgreSQL"
connection.create_table(loaded)
