# frozen_string_literal: true

module Recommendable
  module Database
    # MySQL 8 and MariaDB 10.6 and later, which have JSON_TABLE.
    class MySQL < Adapter
      # These are set for one statement, to leave the session as it was. max_allowed_packet still caps the
      # result.
      LONG_RESULTS = ["group_concat_max_len = #{2**30}"].freeze
      # Groups that spill to disk take several times as long.
      ROOM_TO_GROUP = [
        "tmp_table_size = #{2**28}", "max_heap_table_size = #{2**28}", "sort_buffer_size = #{2**26}"
      ].freeze

      LONGEST_RESULT = "LEAST(@@max_allowed_packet, @@group_concat_max_len)"
      MARIADB_TIMEOUT = 1969
      # Shorter statements fit the smallest max_allowed_packet in use.
      SAFE_STATEMENT_BYTES = 3_000_000

      def packed_sql(relation, expressions, heavy: false)
        settings = heavy ? LONG_RESULTS + ROOM_TO_GROUP : LONG_RESULTS
        packed = relation.select(Arel.sql("#{LONGEST_RESULT}, #{packed_columns(expressions)}"))
        return "SET STATEMENT #{settings.join(", ")} FOR #{packed.to_sql}" if connection.mariadb?

        packed.optimizer_hints(*settings.map { |setting| "SET_VAR(#{setting})" }).to_sql
      end

      def double(sql) = "((#{sql}) + 0e0)"

      def bytewise(sql) = "CAST(#{sql} AS BINARY)"

      # MariaDB is slow unless it is materialized, and MySQL 8.4 can get a GROUP BY wrong if it is.
      def shared(sql) = connection.mariadb? ? "#{sql} LIMIT #{2**62}" : "SELECT * FROM (#{sql}) AS copy"

      def limit_in_subquery? = false

      def binary_keys? = true

      def ranked_key(sql, key_column) = key_column.type == :binary ? "UNHEX(#{sql})" : sql

      # The server would hang up with no word of why. Only the members of a cluster make so long a list.
      def insert_lists(table, build_id, kind, rows)
        bytes = 2 * rows.sum { |_key, list| list.bytesize }
        if bytes > SAFE_STATEMENT_BYTES && bytes + 65_536 > max_allowed_packet
          raise LimitError,
                "a list of #{kind} needs a max_allowed_packet of over #{bytes}. Raise that, or clusters:"
        end

        super
      end

      def ranking_table(keys, scores, key_column, score_name)
        "JSON_TABLE(#{json(keys.zip(scores))}, '$[*]' COLUMNS (ranked_position FOR ORDINALITY, " \
          "ranked_key #{key_type(key_column)} PATH '$[0]', #{score_name} DOUBLE PATH '$[1]'))"
      end

      private

      def max_allowed_packet = connection.show_variable("max_allowed_packet").to_i

      def integer_type = "SIGNED"

      def timed_out?(error) = super || error.cause.try(:error_number) == MARIADB_TIMEOUT

      # GROUP_CONCAT copies each of its arguments for each row, so it is given just one.
      def pack(values)
        fields = values.map { |value| "IFNULL(#{value}, '')" }
        "GROUP_CONCAT(CONCAT_WS(',', #{fields.join(", ")}))"
      end

      # GROUP_CONCAT stops silently at its limit, so a batch that comes near it is not trusted.
      def select_packed(statements)
        statements.map do |sql|
          limit, packed, rows = connection.select_rows(sql, LABEL).first
          whole = rows.zero? || (packed && packed.bytesize < limit - 1024)
          raise Oversized, "a batch of #{rows} rows is over max_allowed_packet" unless whole

          [packed, rows]
        end
      end

      # IFNULL would print a FLOAT with six digits.
      def spell(sql, kind) = kind == :real ? "CONCAT(#{double(sql)})" : super

      def seconds(sql) = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', #{sql}) / 1000000"

      def whole_seconds(sql) = "(TO_SECONDS(#{sql}) - TO_SECONDS('1970-01-01'))"

      def stamp(sql) = sql

      def text(sql) = "CONVERT(#{sql} USING utf8mb4)"

      def concat(*parts) = "CONCAT(#{parts.join(", ")})"

      # With the table's own collation, the join is legal and can use the index.
      def key_type(column)
        return "BIGINT" if column.type == :integer
        return "VARCHAR(1024)" if column.type == :binary
        return "CHAR(36)" unless column.collation

        character_set = column.collation.split("_").first
        "VARCHAR(1024) CHARACTER SET #{character_set} COLLATE #{column.collation}"
      end
    end
  end
end
