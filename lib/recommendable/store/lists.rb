# frozen_string_literal: true

module Recommendable
  class Store
    # The rows of the lists table: one packed list for each build, kind and record.
    class Lists
      DELETE_AT_A_TIME = 5000

      def self.key(key) = key.to_s.b

      def initialize(store)
        @store = store
        @table = store.table(:lists)
      end

      # Returns { key => packed list } from the active build. One statement finds the build and reads its lists, so
      # a switch or a prune cannot come between.
      def fetch(kind, keys)
        return {} if keys.empty?

        @store.connect do |connection|
          adapter = Adapters.for(connection)
          rows = connection.select_rows(<<~SQL.chomp, "Recommendable")
            SELECT #{adapter.select_blob("record_key")} AS record_key, #{adapter.select_blob("list")} AS list FROM #{@table} \
            WHERE build_id = (SELECT id FROM #{@store.table(:builds)} WHERE #{@store.own(connection)} AND state = 'active') \
            AND kind = '#{kind}' AND record_key IN (#{keys.map { adapter.blob(Lists.key(_1)) }.join(", ")})
          SQL
          rows.to_h { |row| row.map { adapter.decode_blob(_1) } }
        end
      end

      def insert(build_id, kind, rows) = @store.write { Adapters.for(_1).insert_lists(@table, build_id, kind.to_s, rows) }

      # Works in short statements, so that other writers get their turn, and yields between them.
      def delete(build_id)
        loop do
          deleted = @store.write do |connection|
            connection.delete(Adapters.for(connection).delete_some(@table, "build_id = #{build_id}", DELETE_AT_A_TIME), "Recommendable")
          end
          break if deleted < DELETE_AT_A_TIME

          yield if block_given?
        end
      end
    end
  end
end
