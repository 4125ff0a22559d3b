# frozen_string_literal: true

module Recommendable
  class Source
    # Reads rows as packed strings. Each batch is a short statement of its own, which suits statement timeouts, poolers
    # and replicas.
    class Batches
      # Rows with text in them are several times as long.
      NUMBERS_A_TEXT = 4
      # Keys in one IN list.
      FIRST_KEYS = 64
      MOST_KEYS = 10_000

      class << self
        # Returns the packed rows and their number.
        def whole(relation, fields) = read([relation], fields).first

        # The same for each of several relations, in one statement.
        def read(relations, fields, heavy: false)
          Adapters.uncached(relations.first.klass) do |connection|
            adapter = Adapters.for(connection)
            adapter.read_packed(relations.map { adapter.packed_sql(_1, fields) }, heavy:)
          end
        end

        # Yields +keys+, in halves if they make too large a batch.
        def halving(keys, &block)
          yield keys
        rescue Adapters::Oversized
          raise if keys.one?

          keys.each_slice(keys.size.fdiv(2).ceil) { halving(_1, &block) }
        end
      end

      # The block gives the relation for a condition, or for some keys.
      def initialize(fields, size: nil, &rows)
        @fields = fields
        @size = size || Recommendable.config.batch_size.fdiv(fields.any?(&:long?) ? NUMBERS_A_TEXT : 1).ceil
        @rows = rows
      end

      # Yields packed rows, their number and the fraction done, for ranges of +key+ that are looked up in +table+.
      def each(key, table, heavy: false)
        ranges = Ranges.new(key, table, @size)
        ranges.each(heavy ? 1 : Adapters.of(table.klass).batches_at_once) do |conditions|
          batches = Batches.read(conditions.map(&@rows), @fields, heavy:)
          batches.each { yield(*_1, ranges.fraction) }
          # The collector would let hundreds of megabytes of these pile up.
          batches.each { |packed, _| packed.clear unless packed.frozen? }.sum(&:last)
        end
        yield(*Batches.whole(@rows.call(key.eq(nil)), @fields), 1.0) unless ranges.unique?
      end

      # Yields packed rows and their number, for as many +keys+ at a time as make a batch.
      def each_for(keys)
        count, left = FIRST_KEYS, keys.dup
        while left.any?
          Batches.halving(left.shift(count)) do |some|
            packed, rows = Batches.whole(@rows.call(some), @fields)
            count = (some.size * @size / (rows + 1)).clamp(1, [some.size * 8, MOST_KEYS].min)
            yield packed, rows
          end
        end
      end
    end
  end
end
