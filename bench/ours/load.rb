# frozen_string_literal: true

require "digest"
require_relative "../lib/measure"
require_relative "../lib/tables"
require_relative "../lib/titles"

# Makes a database and fills it from a CSV file that has times, with indexes as a Rails app would have them.
path, keys = ARGV
at_exit { Measure.report }
connection = Tables.open
return if connection.table_exists?(:loaded)

connection.tables.each { connection.drop_table(_1) }
Tables.install

postgresql = connection.adapter_name == "PostgreSQL"
type = { "uuid" => postgresql ? :uuid : :string }[keys]
key = ->(id) { type ? Digest::MD5.hexdigest(id.to_s).unpack("a8a4a4a4a12").join("-") : id }
connection.create_table(:users, id: type || :primary_key)
connection.create_table(:books, id: type || :primary_key) { _1.string :title }
connection.create_table(:ratings, id: type || :primary_key) do |t|
  %i[user_id book_id].each { t.column _1, type || :bigint }
  t.integer :stars
  t.datetime :created_at, :updated_at, default: Time.utc(2025)
end

if postgresql && !type
  driver = connection.raw_connection
  driver.exec("CREATE TEMPORARY TABLE lines (user_id int, book_id int, stars int, second int)")
  driver.copy_data("COPY lines FROM STDIN (FORMAT csv)") do
    File.open(path) { |file| driver.put_copy_data(file.read(1 << 20)) until file.eof? }
  end
  driver.exec(<<~SQL)
    INSERT INTO ratings (user_id, book_id, stars, created_at)
    SELECT user_id, book_id, stars, to_timestamp(second) AT TIME ZONE 'UTC' FROM lines;
    DROP TABLE lines
  SQL
else
  File.foreach(path, chomp: true).with_index(1).each_slice(50_000) do |lines|
    rows = lines.map do |line, id|
      user, book, stars, second = line.split(",")
      time = Time.at(second.to_i).utc.strftime("%F %T")
      "'#{key[id]}','#{key[user]}','#{key[book]}',#{stars},'#{time}'"
    end
    connection.execute("INSERT INTO ratings (id, user_id, book_id, stars, created_at) VALUES (#{rows.join("),(")})")
  end
end
[%i[user_id book_id], :book_id].each { connection.add_index(:ratings, _1) }

titles = Titles.new(1)
Rating.distinct.pluck(:user_id).each_slice(50_000) { |ids| User.insert_all(ids.map { { id: _1 } }) }
books = Rating.distinct.pluck(:book_id).map { { id: _1, title: titles.words(4) } }
books.each_slice(50_000) { Book.insert_all(_1) }
Tables.analyze
connection.create_table(:loaded)
