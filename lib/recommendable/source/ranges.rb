# frozen_string_literal: true

module Recommendable
  class Source
    # Cuts a table into ranges of one column, with about +size+ rows in each however gappy or odd its values are.
    class Ranges
      def initialize(key, table, size)
        @key = key
        @keys = table.where(key.not_eq(nil)).select(key)
        @size = size
        @unique = key.name.to_s == table.klass.primary_key
        @first, @last = pick(@keys.order(key.asc)), pick(@keys.order(key.desc))
      end

      # Yields the conditions of up to +count+ ranges, for the block to read and return their number of rows. If it
      # finds them too large, they come again in smaller pieces.
      def each(count = 1)
        until @reached == @last
          bounds = next_bounds(count)
          begin
            @reached = bounds.last
            @dense = dense?(bounds, yield(bounds.each_cons(2).map { |lower, upper| between(lower, upper) }))
          rescue Adapters::Oversized
            raise if @size == 1 && count == 1

            @reached, @size, count = bounds.first, (@size + 3) / 4, 1
          end
        end
      end

      def unique? = @unique

      def fraction
        first, current, last = [@first, @reached, @last].map { position(_1) }
        last > first ? (current - first).fdiv(last - first).clamp(0.0, 1.0) : 1.0
      end

      private

      def next_bounds(count)
        bounds = [@reached]
        # While serial keys run dense, arithmetic finds the next bound for free.
        bounds << (@dense ? [bounds.last + @size, @last].min : bound(bounds.last)) until enough?(bounds, count)
        bounds
      end

      def enough?(bounds, count) = bounds.size > count || bounds.last == @last

      def bound(lower)
        pick(@keys.where(between(lower, @last)).order(@key.asc).offset(@size - 1)) || @last
      end

      def dense?(bounds, rows)
        return false unless unique? && @last.is_a?(Integer)

        expected = @size * (bounds.size - 1)
        rows > expected / 2 && bounds.last - (bounds.first || @first) <= expected * 2
      end

      def between(lower, upper) = [(@key.gt(quoted(lower)) if lower), @key.lteq(quoted(upper))].compact.inject(:and)

      def pick(keys) = Adapters.uncached(keys.klass) { _1.select_value(keys.limit(1).to_sql, Store::LABEL) }

      def quoted(key) = Arel::Nodes::Quoted.new(key)

      # Text is placed by its first letters, which is fair for UUIDs and rough for others.
      def position(key) = key.is_a?(Integer) ? key : key.to_s.b.delete("^0-9a-zA-Z")[0, 8].ljust(8, "0").to_i(36)
    end
  end
end
