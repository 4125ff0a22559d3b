# frozen_string_literal: true

require "json"

module Recommendable
  module Database
    # What most of the databases agree on. Each subclass adds what has no common form: +pack+, +seconds+,
    # +whole_seconds+, +stamp+, +double+, +bytewise+, +integer_type+ and +ranking_table+.
    class Adapter
      # Names the gem's statements in the log.
      LABEL = "Recommendable"
      LIST_COLUMNS = "(build_id, kind, record_key, list)"

      def initialize(connection)
        @connection = connection
      end

      # Reading in batches

      # The statement for the rows of a relation as one string, in the core's batch format, and their number.
      # A +heavy+ one groups far more rows than it returns.
      def packed_sql(relation, expressions, **)
        relation.select(Arel.sql(packed_columns(expressions))).to_sql
      end

      # Returns that string and that number for each of some such statements.
      def read_packed(statements)
        batches = within_limits { select_packed(statements) }
        batches.map { |packed, rows| [packed || "", rows] }
      end

      def within_limits
        yield
      rescue ActiveRecord::StatementInvalid => e
        raise unless timed_out?(e)

        raise Oversized, e.message
      end

      # How many batches are best asked for in one statement.
      def batches_at_once = 1

      # Whether it can send BinaryRows.
      def binary_rows? = false

      # Writing expressions

      def compile(node) = borrow { |held| Internals.compile(held, node) }

      def binary_keys? = false

      # A key of a ranking's table, as the key column has it.
      def ranked_key(sql, _key_column) = sql

      # Whether IN takes a subquery with a LIMIT.
      def limit_in_subquery? = true

      def as_text(node) = Arel.sql(text(compile(node)))

      def prefixed(prefix, node) = Arel.sql("(#{concat(quote(prefix), text(compile(node)))})")

      # Some columns as one text to search in: in lower case, and without apostrophes.
      def searchable(nodes)
        texts = nodes.flat_map { |node| ["COALESCE(#{text(compile(node))}, '')", "' '"] }
        Arel.sql("LOWER(REPLACE(#{concat(*texts)}, '''', ''))")
      end

      # The condition that such a text has a character outside ASCII.
      def beyond_ascii(sql) = Arel.sql("OCTET_LENGTH(#{sql}) > CHAR_LENGTH(#{sql})")

      # A key that is held in a column of another type than its own +column+.
      def as_key(node, column)
        column.type == :integer ? Arel.sql("CAST(#{compile(node)} AS #{integer_type})") : as_text(node)
      end

      # A score as a double.
      def number(expression)
        sql = compile(expression.node)
        double(expression.kind == :boolean ? spell(sql, :boolean) : sql)
      end

      # It is false for NULL and NaN too.
      def finite(sql) = "#{sql} BETWEEN -#{Native::MAX_SCORE} AND #{Native::MAX_SCORE}"

      def clamp(sql, low, high) = "LEAST(GREATEST(#{sql}, #{low}), #{high})"

      # A time in seconds since 1970.
      def epoch(expression)
        expression.kind == :time ? double(seconds(compile(expression.node))) : number(expression)
      end

      # The present, in the same terms as the +epoch+ of an expression.
      def now(expression) = expression.kind == :time ? double(seconds(time(Time.now))) : Time.now.to_f.to_s

      # The body of a WITH table that is used several times.
      def shared(sql) = sql

      # For each record in a +slice+ of the table _rated, and each that shares a rater with it: the sum of
      # their products, and their overlap.
      def pair_sums(slice, _key_column)
        <<~SQL
          SELECT x.record, y.record AS neighbor, SUM(x.score * y.score) AS products, COUNT(*) AS overlap
          FROM (#{slice}) AS x JOIN _rated AS y ON y.rater = x.rater GROUP BY x.record, y.record
        SQL
      end

      # Storing lists

      # Runs a block that writes.
      def in_turn = yield

      # Which tables a name leads to, where one connection can change that.
      def namespace = nil

      def blob(bytes) = "x'#{bytes.unpack1("H*")}'"

      # The SQL that selects a binary column.
      def select_blob(column) = column

      # The bytes of what that selects.
      def decode_blob(value) = value

      # Narrows "table WHERE conditions" to the lists with some quoted keys.
      def with_keys(rows, keys) = "#{rows} AND record_key IN (#{keys.join(",")})"

      # Takes [key, list] pairs.
      def insert_lists(table, build_id, kind, rows)
        values = rows.map { |key, list| "(#{build_id},#{quote(kind)},#{blob(key)},#{blob(list)})" }
        connection.execute("INSERT INTO #{table} #{LIST_COLUMNS} VALUES #{values.join(",")}", LABEL)
      end

      private

      attr_reader :connection

      # Quoting uses the driver, and an adapter that only writes SQL may outlive its thread's hold on the
      # connection.
      def borrow(&block) = connection.pool.with_connection(&block)

      def quote(value) = borrow { |held| held.quote(value) }

      def timed_out?(error)
        error.is_a?(ActiveRecord::QueryCanceled) || error.is_a?(ActiveRecord::StatementTimeout)
      end

      def packed_columns(expressions)
        values = expressions.map { |expression| spell(compile(expression.node), expression.kind) }
        "#{pack(values)}, COUNT(*)"
      end

      def select_packed(statements) = connection.select_rows(statements.join(" UNION ALL "), LABEL)

      def spell(sql, kind)
        case kind
        in :integer | :uuid | :real then sql
        in :boolean then "CASE WHEN #{sql} THEN 1 WHEN NOT #{sql} THEN 0 END"
        in :time then seconds(sql)
        in :second then whole_seconds(sql)
        in :stamp then stamp(sql)
        in :digits then escape(sql)
        in :binary then concat("''''", "LOWER(HEX(#{sql}))")
        in :text then concat("''''", escape(sql))
        end
      end

      def escape(sql) = "REPLACE(REPLACE(#{text(sql)}, '%', '%25'), ',', '%2C')"

      def text(sql) = "CAST(#{sql} AS text)"

      def time(time) = quote(time)

      def concat(*parts) = parts.join(" || ")

      def json(values) = quote(JSON.generate(values))
    end
  end
end
