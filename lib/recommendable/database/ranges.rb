# frozen_string_literal: true

module Recommendable
  module Database
    # Cuts a table into ranges of one column, with about +size+ rows in each, however gappy or odd its
    # values are.
    class Ranges
      def initialize(key, table, size)
        @key = key
        @keys = table.where(key.not_eq(nil)).select(key)
        @size = size
        @unique = key.name.to_s == table.klass.primary_key
      end

      # Yields the conditions of up to +count+ ranges, for the block to read and return their number of
      # rows. If it finds them too large, they come again in smaller pieces.
      def each(count = 1, &block)
        each_range(count, &block) unless read_whole(&block)
      end

      def unique? = @unique

      def fraction
        first, current, last = [@first, @reached, @last].map { |key| position(key) }
        last > first ? (current - first).fdiv(last - first).clamp(0.0, 1.0) : 1.0
      end

      private

      # To find the ends of a few rows, such as a tenant's, a database may pass over all the others.
      def read_whole
        return false if pick(@keys.offset(@size))

        yield [@key.not_eq(nil)]
        true
      rescue Oversized
        false
      end

      def each_range(count)
        @first = pick(@keys.order(@key.asc))
        @last = pick(@keys.order(@key.desc))
        until @reached == @last
          bounds = next_bounds(count)
          @reached = bounds.last
          begin
            rows = yield(bounds.each_cons(2).map { |lower, upper| between(lower, upper) })
            @dense = dense?(bounds, rows)
          rescue Oversized
            raise if @size == 1 && count == 1

            @reached = bounds.first
            @size = @size.fdiv(4).ceil
            count = 1
          end
        end
      end

      def next_bounds(count)
        bounds = [@reached]
        bounds << bound_after(bounds.last) until bounds.size > count || bounds.last == @last
        bounds
      end

      # While serial keys run dense, arithmetic finds the next bound for free.
      def bound_after(lower)
        return [lower + @size, @last].min if @dense

        later = @keys.where(between(lower, @last)).order(@key.asc)
        pick(later.offset(@size - 1)) || @last
      end

      def dense?(bounds, rows)
        return false unless unique? && @last.is_a?(Integer)

        expected = @size * (bounds.size - 1)
        span = bounds.last - (bounds.first || @first)
        rows > expected / 2 && span <= expected * 2
      end

      def between(lower, upper)
        up_to = @key.lteq(Arel::Nodes::Quoted.new(upper))
        lower ? @key.gt(Arel::Nodes::Quoted.new(lower)).and(up_to) : up_to
      end

      def pick(keys)
        Database.uncached(keys.klass) do |connection|
          value = connection.select_value(keys.limit(1).to_sql, Adapter::LABEL)
          value.try(:encoding) == Encoding::BINARY ? ActiveModel::Type::Binary::Data.new(value) : value
        end
      end

      # Text is placed by its first letters, which is fair for UUIDs and rough for others.
      def position(key)
        return key if key.is_a?(Integer)

        letters = key.to_s.b.delete("^0-9a-zA-Z")
        letters[0, 8].ljust(8, "0").to_i(36)
      end
    end
  end
end
