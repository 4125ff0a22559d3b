# frozen_string_literal: true

module Recommendable
  class Store
    # The rows of the lists table: one packed list for each build, kind and record.
    class Lists
      # A read of several statements lost its build between two of them.
      class Replaced < BusyError; end

      DELETE_AT_A_TIME = 5000

      # Anything long is stored in rows of this size, to stay under any packet limit.
      CHUNK_BYTES = 1_000_000
      CHUNKS_AT_A_TIME = 8

      class << self
        def key(key) = key.to_s.b

        def members(part) = :"#{part}_members"

        # Yields rows that sort in the order of the bytes.
        def chunks(bytes)
          (0...bytes.bytesize).step(CHUNK_BYTES).with_index do |start, number|
            yield [format("%08d", number).b, bytes.byteslice(start, CHUNK_BYTES)]
          end
        end
      end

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
      def page(kind, token:, after: nil, limit: nil, build_id: nil)
        above, few = after ? ">" : ">=", ("LIMIT #{limit}" if limit)
        read(kind, token, build_id) do |adapter, rows|
          "#{rows} AND record_key #{above} #{adapter.blob(after.to_s)} ORDER BY record_key #{few}"
        end
      end

      # Yields all pages of one build: the active one, unless +build+ says which.
      def each_page(kind, limit, **build)
        build = { token: @store.builds.active_token } if build.empty?
        after = nil
        until (lists = page(kind, after:, limit:, token: nil, **build)).empty?
          yield lists
          after = lists.keys.last
        end
      end

      # Chunks of a build that need not be active, joined. Yields between statements.
      def bytes_of(build_id, kind)
        bytes = "".b
        @store.write do
          each_page(kind, CHUNKS_AT_A_TIME, build_id:) { |chunks| yield chunks.each_value { bytes << _1.b } }
        end
        bytes
      end

      def insert(build_id, kind, rows)
        @store.write { Adapters.for(_1).insert_lists(@table, build_id, kind.to_s, rows) }
      end

      def remove(build_id, kind, keys)
        @store.write do |connection|
          among = "record_key IN (#{keys.map { Adapters.for(connection).blob(_1) }.join(",")})"
          connection.delete("DELETE FROM #{@table} WHERE #{condition(build_id, kind)} AND #{among}", LABEL)
        end
      end

      # Works in short statements, so that other writers get their turn, and yields between them.
      def delete(build_id, kind = nil)
        sql = @store.write { Adapters.for(_1).delete_some(@table, condition(build_id, kind), DELETE_AT_A_TIME) }
        yield while @store.write { _1.delete(sql, LABEL) } == DELETE_AT_A_TIME
      end

      private

      def condition(build, kind) = ["build_id = (#{build})", ("kind = '#{kind}'" if kind)].compact.join(" AND ")

      # One statement finds the build and reads its lists, so a switch or a prune cannot come between.
      def read(kind, token, build_id = nil)
        rows = @store.read do |connection|
          adapter = Adapters.for(connection)
          columns = "#{adapter.select_blob("record_key")} AS packed_key, #{adapter.select_blob("list")} AS packed_list"
          build = build_id || @store.builds.active_sql(connection, :id, token)
          sql = "SELECT #{columns} FROM #{yield adapter, "#{@table} WHERE #{condition(build, kind)}"}"
          connection.select_rows(sql, LABEL).to_h { |key, list| [adapter.decode_blob(key), adapter.decode_blob(list)] }
        end
        return rows if rows.any? || token.nil? || @store.builds.active_token == token

        raise Replaced, "#{@store} was rebuilt while it was being read"
      end
    end
  end
end
