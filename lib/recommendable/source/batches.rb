# frozen_string_literal: true

module Recommendable
  class Source
    # Reads a relation as packed strings, in ranges of one column. Each batch is a short statement of its own, which
    # suits statement timeouts, poolers and replicas.
    class Batches
      # Yields +keys+, in halves if they make too large a batch.
      def self.halving(keys, &block)
        yield keys
      rescue Adapters::Oversized
        raise if keys.one?

        keys.each_slice(keys.size.fdiv(2).ceil) { halving(_1, &block) }
      end

      def initialize(relation, fields)
        @relation = relation
        @fields = fields
        @size = Recommendable.config.batch_size
      end

      # Returns the packed rows and their number.
      def whole(condition = nil)
        Adapters.uncached(@relation.klass) do |connection|
          adapter = Adapters.for(connection)
          adapter.read_packed(adapter.packed_sql(@relation.where(condition), @fields))
        end
      end

      # Yields packed rows, their number and the fraction done. The ranges of +key+ are looked up in +table+.
      def each(key, table = @relation)
        @key = key
        @keys = table.where(key.not_eq(nil)).select(key)
        first, last = pick(@keys.order(key.asc)), pick(@keys.order(key.desc))
        lower = nil
        until lower == last
          lower, packed, rows = next_batch(lower, last)
          yield packed, rows, fraction(first, lower, last)
        end
        yield(*whole(key.eq(nil)), 1.0) unless key.name.to_s == table.klass.primary_key
      end

      private

      def next_batch(lower, last)
        above = @key.gt(quoted(lower)) if lower
        # While serial keys run dense, arithmetic finds the next bound for free.
        upper = @dense ? [lower + @size, last].min : bound(above, last)
        packed, rows = whole([above, @key.lteq(quoted(upper))].compact.inject(:and))
        @dense = upper.is_a?(Integer) && rows > @size / 2 && (lower.nil? || upper - lower <= @size * 2)
        [upper, packed, rows]
      rescue Adapters::Oversized
        raise if @size == 1

        @size = (@size + 3) / 4
        retry
      end

      def bound(above, last)
        pick(@keys.where(above).where(@key.lteq(quoted(last))).order(@key.asc).offset(@size - 1)) || last
      end

      def pick(keys) = Adapters.uncached(keys.klass) { _1.select_value(keys.limit(1).to_sql, Store::LABEL) }

      def quoted(key) = Arel::Nodes::Quoted.new(key)

      def fraction(*keys)
        first, current, last = keys.map { position(_1) }
        last > first ? (current - first).fdiv(last - first).clamp(0.0, 1.0) : 1.0
      end

      # Text is placed by its first letters, which is fair for UUIDs and rough for others.
      def position(key) = key.is_a?(Integer) ? key : key.to_s.b.delete("^0-9a-zA-Z")[0, 8].ljust(8, "0").to_i(36)
    end
  end
end
