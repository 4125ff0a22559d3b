# frozen_string_literal: true

module Recommendable
  module Adapters
    # MySQL 8 and MariaDB 10.6 and later, which have JSON_TABLE.
    class MySQL < Base
      # Set for one statement, to leave the session as it was. max_allowed_packet still caps the result.
      CONCAT_LIMIT = "group_concat_max_len = #{2**30}".freeze
      EFFECTIVE_LIMIT = "LEAST(@@max_allowed_packet, @@group_concat_max_len)"
      MARIADB_TIMEOUT = 1969

      INTEGER = "SIGNED"

      def double(sql) = "((#{sql}) + 0e0)"

      def limit_in_subquery? = false

      def delete_some(table, condition, limit) = "DELETE FROM #{table} WHERE #{condition} LIMIT #{limit}"

      def ranking_table(keys, scores, key_column, score_name)
        "JSON_TABLE(#{json(keys.zip(scores))}, '$[*]' COLUMNS (ranked_position FOR ORDINALITY, " \
          "ranked_key #{key_type(key_column)} PATH '$[0]', #{score_name} DOUBLE PATH '$[1]'))"
      end

      private

      def timed_out?(error) = super || error.cause.try(:error_number) == MARIADB_TIMEOUT

      def pack(values) = "GROUP_CONCAT(#{values.map { "IFNULL(#{_1}, '')" }.join(", ',', ")})"

      # GROUP_CONCAT stops silently at its limit, so a batch that comes near it is not trusted.
      def select_packed(statements)
        statements.map do |sql|
          limit, packed, rows = super([with_concat_limit(sql.sub("SELECT", "SELECT #{EFFECTIVE_LIMIT},"))]).first
          next [packed, rows] if rows.zero? || (packed && packed.bytesize < limit - 1024)

          raise Oversized, "a batch of #{rows} rows is over max_allowed_packet"
        end
      end

      def with_concat_limit(sql)
        return "SET STATEMENT #{CONCAT_LIMIT} FOR #{sql}" if connection.mariadb?

        sql.sub("SELECT", "SELECT /*+ SET_VAR(#{CONCAT_LIMIT}) */")
      end

      # IFNULL would print a FLOAT with six digits.
      def spell(sql, kind) = kind == :real ? "CONCAT(#{double(sql)})" : super

      def seconds(sql) = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', #{sql}) / 1000000"

      def text(sql) = "CONVERT(#{sql} USING utf8mb4)"

      def concat(*parts) = "CONCAT(#{parts.join(", ")})"

      # With the table's own collation, the join is legal and can use the index.
      def key_type(column)
        return "BIGINT" if column.type == :integer
        return "CHAR(36)" unless column.collation

        "VARCHAR(1024) CHARACTER SET #{column.collation[/\A[^_]+/]} COLLATE #{column.collation}"
      end
    end
  end
end
