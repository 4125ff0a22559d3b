# frozen_string_literal: true

module Recommendable
  module Database
    # Reads rows as packed strings. Each batch is a short statement of its own, which suits statement
    # timeouts, poolers and replicas.
    class Batches
      # Rows with text in them are several times as long as rows of numbers.
      TEXT_LENGTH = 4
      # How many keys go in one IN list.
      FIRST_KEYS = 64
      MOST_KEYS = 10_000

      class << self
        # Returns the packed rows and their number.
        def whole(relation, expressions, binary: false) = read([relation], expressions, binary:).first

        # The same for each of several relations, in one statement.
        def read(relations, expressions, heavy: false, binary: false)
          Database.uncached(relations.first.klass) do |connection|
            adapter = Database.adapter_for(connection)
            packer = binary ? BinaryRows.new(adapter, connection) : adapter
            statements = relations.map { |relation| packer.packed_sql(relation, expressions, heavy:) }
            packer.read_packed(statements)
          end
        end

        # Yields +keys+, in halves if they make too large a batch.
        def halving(keys, &block)
          yield keys
        rescue Oversized
          raise if keys.one?

          keys.each_slice(keys.size.fdiv(2).ceil) { |half| halving(half, &block) }
        end
      end

      # The block gives the relation for a condition, or for some keys.
      def initialize(expressions, size: nil, binary: false, &relation_for)
        @binary = binary
        @expressions = expressions
        @size = size || usual_size
        @relation_for = relation_for
      end

      # Yields packed rows, their number and the fraction done, for ranges of +key+ that are looked up in
      # +table+.
      def each(key, table, heavy: false)
        ranges = Ranges.new(key, table, @size)
        at_once = heavy ? 1 : Database.adapter_of(table.klass).batches_at_once

        ranges.each(at_once) do |conditions|
          batches = Batches.read(conditions.map(&@relation_for), @expressions, heavy:, binary: @binary)
          batches.sum do |packed, rows|
            yield packed, rows, ranges.fraction
            # The collector would let hundreds of megabytes of these pile up.
            packed.clear unless packed.frozen?
            rows
          end
        end
        return if ranges.unique?

        packed, rows = Batches.whole(@relation_for.call(key.eq(nil)), @expressions, binary: @binary)
        yield packed, rows, 1.0
      end

      # Yields packed rows and their number, for as many +keys+ at a time as make a batch.
      def each_for(keys)
        count = FIRST_KEYS
        left = keys.dup
        while left.any?
          Batches.halving(left.shift(count)) do |some|
            packed, rows = Batches.whole(@relation_for.call(some), @expressions, binary: @binary)
            fitting = some.size * @size / (rows + 1)
            count = fitting.clamp(1, [some.size * 8, MOST_KEYS].min)
            yield packed, rows
          end
        end
      end

      private

      def usual_size
        size = Recommendable.config.batch_size
        @expressions.any?(&:long?) ? size.fdiv(TEXT_LENGTH).ceil : size
      end
    end
  end
end
