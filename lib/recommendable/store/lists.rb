# frozen_string_literal: true

module Recommendable
  class Store
    # The rows of the lists table: one packed list for each build, kind and record.
    class Lists
      # A read of several statements lost its build between two of them.
      class Replaced < BusyError; end

      DELETE_AT_A_TIME = 5000

      def self.key(key) = key.to_s.b

      def initialize(store)
        @store = store
        @table = store.table(:lists)
      end

      # Returns { key => packed list } from the active build, which must be the one with +token+ if that is given.
      def fetch(kind, keys, token: nil)
        return {} if keys.empty?

        read(kind, token) { |adapter, rows| adapter.with_keys(rows, keys.map { adapter.blob(Lists.key(_1)) }) }
      end

      # The same, for rows in the order of their keys.
      def page(kind, token:, after: nil, limit: nil)
        above, few = after ? ">" : ">=", ("LIMIT #{limit}" if limit)
        read(kind, token) do |adapter, rows|
          "#{rows} AND record_key #{above} #{adapter.blob(after.to_s)} ORDER BY record_key #{few}"
        end
      end

      def insert(build_id, kind, rows)
        @store.write { Adapters.for(_1).insert_lists(@table, build_id, kind.to_s, rows) }
      end

      # Works in short statements, so that other writers get their turn, and yields between them.
      def delete(build_id)
        sql = @store.write { Adapters.for(_1).delete_some(@table, "build_id = #{build_id}", DELETE_AT_A_TIME) }
        yield while @store.write { _1.delete(sql, LABEL) } == DELETE_AT_A_TIME
      end

      private

      # One statement finds the build and reads its lists, so a switch or a prune cannot come between.
      def read(kind, token)
        rows = @store.read do |connection|
          adapter = Adapters.for(connection)
          columns = "#{adapter.select_blob("record_key")} AS packed_key, #{adapter.select_blob("list")} AS packed_list"
          build = @store.builds.active_sql(connection, :id, token)
          sql = "SELECT #{columns} FROM #{yield adapter, "#{@table} WHERE build_id = (#{build}) AND kind = '#{kind}'"}"
          connection.select_rows(sql, LABEL).to_h { |key, list| [adapter.decode_blob(key), adapter.decode_blob(list)] }
        end
        return rows if rows.any? || token.nil? || @store.builds.active_token == token

        raise Replaced, "#{@store} was rebuilt while it was being read"
      end
    end
  end
end
