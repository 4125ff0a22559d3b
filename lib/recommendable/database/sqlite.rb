# frozen_string_literal: true

module Recommendable
  module Database
    # SQLite 3.38 and later, which have JSON built in.
    class SQLite < Adapter
      TURNS = WriteTurns.new

      # Text in a column of numbers is no number, where a cast would make it 0.
      def double(sql) = "CASE WHEN typeof(#{sql}) IN ('integer', 'real') THEN CAST(#{sql} AS real) END"

      def clamp(sql, low, high) = "MIN(MAX(#{sql}, #{low}), #{high})"

      def bytewise(sql) = "#{sql} COLLATE BINARY"

      def beyond_ascii(sql) = Arel.sql("LENGTH(CAST(#{sql} AS blob)) > LENGTH(#{sql})")

      def insert_lists(table, build_id, kind, rows)
        sql = "INSERT INTO #{table} #{LIST_COLUMNS} VALUES (#{build_id}, #{quote(kind)}, ?, ?)"
        Internals.with_driver(connection) do |driver|
          driver.prepare(sql) do |insert|
            rows.each do |key, list|
              insert.reset!
              insert.bind_param(1, key)
              insert.bind_param(2, list)
              insert.step
            end
          end
        end
      end

      # An open transaction may have the lock already, and cannot be run again.
      def in_turn(&block) = connection.transaction_open? ? yield : TURNS.take(&block)

      def ranking_table(keys, scores, _key_column, score_name)
        score = "json_extract(#{json(scores)}, '$[' || key || ']')"
        "(SELECT value AS ranked_key, key AS ranked_position, #{score} AS #{score_name} " \
          "FROM json_each(#{json(keys)}))"
      end

      private

      def integer_type = "integer"

      def pack(values)
        fields = values.map { |value| "ifnull(#{value}, '')" }
        "group_concat(#{fields.join(" || ',' || ")})"
      end

      def seconds(sql) = "(julianday(#{sql}) - 2440587.5) * 86400"

      def whole_seconds(sql) = "unixepoch(#{sql})"

      # A time is text here, and nothing keeps a comma out of it.
      def stamp(sql) = "replace(#{sql}, ',', '')"

      # Any column can hold any type here, and only quote() prints a float with all its digits.
      def spell(sql, kind)
        return super unless kind == :real

        "CASE typeof(#{sql}) WHEN 'integer' THEN #{sql} WHEN 'real' THEN quote(#{sql}) END"
      end
    end
  end
end
