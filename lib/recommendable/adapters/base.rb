# frozen_string_literal: true

require "json"

module Recommendable
  module Adapters
    # What most of the databases agree on.
    class Base
      LIST_COLUMNS = "(build_id, kind, record_key, list)"

      delegate :quote, to: :connection, private: true

      def initialize(connection)
        @connection = connection
      end

      # The statement for the rows of a relation as one string, in the core's batch format.
      def packed_sql(relation, fields)
        values = fields.map { spell(connection.visitor.compile(_1.node), _1.kind) }
        relation.select(Arel.sql("#{pack(values)}, COUNT(*)")).to_sql
      end

      # Returns that string, and the number of rows.
      def read_packed(sql)
        packed, rows = select_packed(sql)
        [packed || "", rows]
      rescue ActiveRecord::StatementInvalid => e
        timed_out?(e) ? raise(Oversized, e.message) : raise
      end

      # Whether IN takes a subquery with a LIMIT.
      def limit_in_subquery? = true

      def blob(bytes) = "x'#{bytes.unpack1("H*")}'"

      # The SQL that selects a binary column, and the bytes of what it selects.
      def select_blob(column) = column

      def decode_blob(value) = value

      # Narrows "table WHERE conditions" to the lists with some quoted keys.
      def with_keys(rows, keys) = "#{rows} AND record_key IN (#{keys.join(",")})"

      # Takes [key, list] pairs.
      def insert_lists(table, build_id, kind, rows)
        values = rows.map { |key, list| "(#{build_id},#{quote(kind)},#{blob(key)},#{blob(list)})" }
        connection.execute("INSERT INTO #{table} #{LIST_COLUMNS} VALUES #{values.join(",")}", Store::LABEL)
      end

      private

      attr_reader :connection

      def timed_out?(error) = error.is_a?(ActiveRecord::QueryCanceled) || error.is_a?(ActiveRecord::StatementTimeout)

      def select_packed(sql) = connection.select_rows(sql, Store::LABEL).first

      def spell(sql, kind)
        case kind
        in :integer | :uuid | :real then sql
        in :boolean then "CASE WHEN #{sql} THEN 1 WHEN NOT #{sql} THEN 0 END"
        in :time then seconds(sql)
        in :digits then escape(sql)
        in :text then concat("''''", escape(sql))
        end
      end

      def escape(sql) = "REPLACE(REPLACE(#{text(sql)}, '%', '%25'), ',', '%2C')"

      def text(sql) = "CAST(#{sql} AS text)"

      def concat(*parts) = parts.join(" || ")

      def json(values) = quote(JSON.generate(values))
    end
  end
end
