# frozen_string_literal: true

module Recommendable
  class Store
    # A store's rows in the lists table: one packed list for each build, kind and record.
    class ListRows
      # A read of several statements lost its build between two of them.
      class Replaced < BusyError; end

      LABEL = Tables::LABEL
      DELETE_AT_A_TIME = 5000
      # Anything long is stored in rows of this size, to stay under any packet limit.
      CHUNK_BYTES = 1_000_000
      CHUNKS_AT_A_TIME = 2

      class << self
        def key(key) = key.to_s.b

        # The kind that holds the members of some clusters.
        def members(part) = :"#{part}_members"

        # Yields rows that sort in the order of the bytes.
        def each_chunk(bytes)
          (0...bytes.bytesize).step(CHUNK_BYTES).with_index do |start, number|
            yield [format("%08d", number).b, bytes.byteslice(start, CHUNK_BYTES)]
          end
        end
      end

      def initialize(store)
        @store = store
        @tables = store.tables
        @table = @tables.lists
      end

      # Returns { key => packed list } from the active build, which must be the one with +token+ if that is
      # given.
      def fetch(kind, keys, token: nil)
        return {} if keys.empty?
        return fetch_one(kind, keys.first, token:) if keys.size == 1

        read(kind, token:) do |adapter, rows|
          adapter.with_keys(rows, keys.map { |key| adapter.blob(ListRows.key(key)) })
        end
      end

      # The same, for rows in the order of their keys. With a +build_id+, that build need not be active.
      def page(kind, after: nil, limit: nil, token: nil, build_id: nil)
        read(kind, token:, build_id:) do |adapter, rows|
          later = "record_key #{after ? ">" : ">="} #{adapter.blob(after.to_s)}"
          "#{rows} AND #{later} ORDER BY record_key #{"LIMIT #{limit}" if limit}"
        end
      end

      # Yields all pages of one build: the active one, unless a +token+ or a +build_id+ says which.
      def each_page(kind, limit, token: nil, build_id: nil)
        token ||= @store.builds.active_token unless build_id
        after = nil
        until (lists = page(kind, after:, limit:, token:, build_id:)).empty?
          yield lists
          after = lists.keys.last
        end
      end

      # Yields the chunks of a kind, if it has any, and then frees them. Calls +between+ after each statement.
      def with_chunks(kind, between: nil, **build)
        chunks = Native::Chunks.new
        each_page(kind, CHUNKS_AT_A_TIME, **build) do |page|
          page.each_value { |chunk| chunks << chunk }
          # The driver's copies would otherwise pile up to the size of a second model.
          GC.start(full_mark: false) if page.size == CHUNKS_AT_A_TIME
          between&.call
        end
        yield chunks unless chunks.empty?
      ensure
        chunks&.release
      end

      def insert(build_id, kind, rows)
        @tables.change do |connection|
          Database.adapter_for(connection).insert_lists(@table, build_id, kind.to_s, rows)
        end
      end

      def remove(build_id, kind, keys)
        adapter = @tables.write { |connection| Database.adapter_for(connection) }
        among = keys.map { |key| adapter.blob(key) }.join(",")
        delete_where("#{condition(build_id, kind)} AND record_key IN (#{among})")
      end

      # Works in short statements, so that other writers get their turn, and yields between them.
      def delete(build_id, kind = nil, &between)
        rows = condition(build_id, kind)
        sql = "SELECT kind, COUNT(*) FROM #{@table} WHERE #{rows} GROUP BY kind"
        counts = @tables.write { |connection| connection.select_rows(sql, LABEL) }
        many, few = counts.partition { |_kind, count| count > DELETE_AT_A_TIME }
        many.each { |own, _count| delete_in_ranges(condition(build_id, own), &between) }

        kinds = few.map { |own, _count| "'#{own}'" }
        delete_where("#{rows} AND kind IN (#{kinds.join(",")})") if kinds.any?
      end

      private

      def fetch_one(kind, key, token:)
        key = ActiveModel::Type::Binary::Data.new(ListRows.key(key))
        read(kind, token:, bound: [key]) { |_adapter, rows| "#{rows} AND record_key = ?" }
      end

      # Each statement starts at the key where the last ended. With just a LIMIT, it could pass over all that
      # was deleted before, or over all of another build.
      def delete_in_ranges(rows)
        later = rows
        while (last = last_to_delete(later))
          delete_where("#{later} AND record_key <= #{last}")
          later = "#{rows} AND record_key > #{last}"
          yield if block_given?
        end
        delete_where(later)
      end

      def last_to_delete(rows)
        @tables.write do |connection|
          adapter = Database.adapter_for(connection)
          keys = "SELECT record_key FROM #{@table} WHERE #{rows} ORDER BY record_key"
          last = "(#{keys} LIMIT 1 OFFSET #{DELETE_AT_A_TIME - 1}) AS last_row"
          key = connection.select_value("SELECT #{adapter.select_blob("record_key")} FROM #{last}", LABEL)
          key && adapter.blob(adapter.decode_blob(key))
        end
      end

      def delete_where(rows)
        @tables.change { |connection| connection.delete("DELETE FROM #{@table} WHERE #{rows}", LABEL) }
      end

      def condition(build, kind)
        kind ? "build_id = (#{build}) AND kind = '#{kind}'" : "build_id = (#{build})"
      end

      # One statement finds the build and reads its lists, so a switch or a prune cannot come between. It is
      # prepared if its keys are +bound+, since only then is it the same each time.
      def read(kind, token:, build_id: nil, bound: nil)
        lists = @tables.read do |connection|
          adapter = Database.adapter_for(connection)
          build = build_id ? Arel.sql(build_id.to_s) : @store.builds.active_query(:id, token)
          rows = yield adapter, "#{@table} WHERE #{condition("?", kind)}"
          columns = %w[record_key list].map { |name| "#{adapter.select_blob(name)} AS packed_#{name}" }
          query = Arel.sql("SELECT #{columns.join(", ")} FROM #{rows}", build, *bound)

          found = connection.select_rows(bound ? query : Internals.compile(connection, query), LABEL)
          found.to_h { |key, list| [adapter.decode_blob(key), adapter.decode_blob(list)] }
        end
        return lists if lists.any? || token.nil? || @store.builds.active_token == token

        raise Replaced, "#{@store} was rebuilt while it was being read"
      end
    end
  end
end
