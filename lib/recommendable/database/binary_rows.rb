# frozen_string_literal: true

module Recommendable
  module Database
    # Packs ratings on PostgreSQL in the core's binary format. The server spends most of a read on spelling
    # numbers, so this way rows with times cost about what text costs without them.
    class BinaryRows
      DATES = %i[datetime timestamp timestamptz date].freeze

      # Whether the format has a place for these fields. Any score does, as a float.
      def self.hold?(keys, time)
        whole_dates = time.nil? || (time.kind == :second && DATES.include?(time.type))
        whole_dates && keys.all? { |key| key.kind == :integer }
      end

      def initialize(adapter, connection)
        @adapter = adapter
        @connection = connection
      end

      def packed_sql(relation, expressions, **)
        fields = expressions.map { |expression| field(@adapter.compile(expression.node), expression.kind) }
        relation.select(Arel.sql("string_agg(#{fields.join(" || ")}, ''), COUNT(*)")).to_sql
      end

      def read_packed(statements)
        batches = @adapter.within_limits { select_bytes(statements.join(" UNION ALL ")) }
        batches.map { |packed, rows| [packed || "", rows.unpack1("q>")] }
      end

      private

      # A NULL key makes its whole row NULL, which is then left out of the string, but not out of the count.
      def field(sql, kind)
        case kind
        in :integer then "int8send(#{sql})"
        in :real then "float8send(COALESCE(#{sql}, 'NaN'))"
        in :second then "timestamp_send(COALESCE(CAST(#{sql} AS timestamp), '-infinity'))"
        end
      end

      # ActiveRecord asks for text only, so this goes to the driver, and is announced as any statement is.
      def select_bytes(sql)
        payload = { sql:, name: Adapter::LABEL, binds: [], type_casted_binds: [], connection: @connection }
        ActiveSupport::Notifications.instrument("sql.active_record", payload) do
          Internals.with_driver(@connection) do |driver|
            driver.exec_params(sql, [], 1) { |result| result.map_types!(PG::TypeMapAllStrings.new).values }
          end
        end
      end
    end
  end
end
