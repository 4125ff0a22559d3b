# frozen_string_literal: true

module Recommendable
  module Database
    # PostgreSQL 12 and later, which print floats exactly.
    class PostgreSQL < Adapter
      COPY_HEADER = "PGCOPY\n\xFF\r\n\0\0\0\0\0\0\0\0\0".b.freeze
      COPY_TRAILER = "\xFF\xFF".b.freeze
      # The server stores so many rows while the next are packed.
      COPIED_AT_A_TIME = 200
      KEY_TYPES = { integer: "bigint", uuid: "uuid", citext: "citext" }.freeze
      MOST_BATCHES = 8

      # Its workers take the branches of a UNION ALL side by side. Further connections would do the same, but
      # would not share the caller's transaction, search path or row security settings.
      def batches_at_once = (2 * Recommendable.config.threads).clamp(..MOST_BATCHES)

      def binary_rows? = true

      def double(sql) = "CAST(#{sql} AS float8)"

      def as_key(node, column)
        type = column.type == :integer ? integer_type : column.sql_type
        Arel.sql("CAST(#{compile(node)} AS #{type})")
      end

      def bytewise(sql) = %(#{text(sql)} COLLATE "C")

      # Grouping all pairs at once would spill to disk. One record's sums stay in cache, and arrays feed them
      # quickest.
      def pair_sums(slice, key_column)
        <<~SQL
          WITH _slice AS (#{slice}),
            _baskets AS (
              SELECT rater, array_agg(record::#{key_column.sql_type}) AS records, array_agg(score) AS scores
              FROM _rated WHERE rater IN (SELECT rater FROM _slice) GROUP BY rater),
            _raters AS (
              SELECT record, array_agg(ROW(score, records, scores)) AS baskets
              FROM _slice JOIN _baskets USING (rater) GROUP BY record)
          SELECT record, neighbor, products, overlap FROM _raters, LATERAL (
            SELECT neighbor, SUM(x * y) AS products, COUNT(*) AS overlap FROM (
              SELECT x, unnest(records) AS neighbor, unnest(scores) AS y
              FROM unnest(baskets) AS basket(x float8, records #{key_column.sql_type}[], scores float8[])
            ) AS terms GROUP BY neighbor
          ) AS sums
        SQL
      end

      def blob(bytes) = "E'\\\\x#{bytes.unpack1("H*")}'::bytea"

      def select_blob(column) = "encode(#{column}, 'base64')"

      def decode_blob(value) = value.unpack1("m")

      # Until a new build has been analyzed, the planner would meet IN by reading all of the build's lists.
      def with_keys(rows, keys)
        "unnest(ARRAY[#{keys.join(",")}]) AS wanted, " \
          "LATERAL (SELECT * FROM #{rows} AND record_key = wanted LIMIT 1) AS found"
      end

      # An app with a schema for each tenant has a build in each.
      def namespace = borrow(&:schema_search_path)

      # COPY is the quickest way, and is refused where row security applies.
      def insert_lists(table, build_id, kind, rows)
        return super if connection.select_value("SELECT row_security_active(#{quote(table)})", LABEL)

        Internals.with_driver(connection) do |driver|
          driver.copy_data("COPY #{table} #{LIST_COLUMNS} FROM STDIN (FORMAT binary)") do
            driver.put_copy_data(COPY_HEADER)
            rows.each_slice(COPIED_AT_A_TIME) { |some| driver.put_copy_data(copy_rows(build_id, kind, some)) }
            driver.put_copy_data(COPY_TRAILER)
          end
        end
      end

      def ranking_table(keys, scores, key_column, score_name)
        # An index on char(n) is of no use in a comparison with text.
        type = "bpchar" if key_column.sql_type.start_with?("character(")
        type ||= KEY_TYPES.fetch(key_column.type, "text")
        score = "(#{array(scores)}::float8[])[ranked_position]"
        "(SELECT ranked_key, ranked_position, #{score} AS #{score_name} " \
          "FROM unnest(#{array(keys)}::#{type}[]) WITH ORDINALITY AS ranked(ranked_key, ranked_position))"
      end

      private

      # A row is its number of fields, and then each one's size and bytes.
      def copy_rows(build_id, kind, rows)
        rows.each_with_object("".b) do |(key, list), data|
          row = [4, 8, build_id, kind.bytesize, kind, key.bytesize, key, list.bytesize, list]
          row.pack("n Nq> Na* Na* Na*", buffer: data)
        end
      end

      def integer_type = "bigint"

      # Inside a transaction, nothing can be tried again.
      def timed_out?(error) = super && !connection.transaction_open?

      def pack(values) = "string_agg(concat(#{values.join(", ',', ")}), ',')"

      def spell(sql, kind) = kind == :real ? double(sql) : super

      def seconds(sql) = "date_part('epoch', #{sql})"

      def whole_seconds(sql) = "floor(#{seconds(sql)})"

      def stamp(sql) = seconds(sql)

      def time(time) = "CAST(#{super} AS timestamp)"

      # Numbers need no escapes, and JSON spells them several times as fast as the driver does.
      def array(values)
        return json(values).tr("[]", "{}") if values.all?(Numeric)

        quote(PG::TextEncoder::Array.new.encode(values, Encoding::UTF_8))
      end
    end
  end
end
