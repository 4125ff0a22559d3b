# frozen_string_literal: true

module Recommendable
  class Source
    # Keeps a read cheap for a user with very many rows of one signal. Their newest rows are read as anyone's
    # are, and of the others only the items, which count as seen.
    class LongHistory
      ROWS = 5000
      NOTHING = Database::Expression.null

      def initialize(signal)
        @signal = signal
        @rows = signal.unmerged
        @order = (@rows.order || @rows.columns.made_at)&.node
      end

      # The relation and expressions of a user's history, which has no rows at all if it is long.
      def unless_long(key)
        return @signal.history(key) unless @order

        one_more = in_order(key).select(1).limit(1).offset(ROWS)
        @signal.history(key, Arel.sql("(#{one_more.to_sql}) IS NULL"))
      end

      # The same for both parts of a history that is long, and nothing for another.
      def if_long(key)
        oldest = oldest_to_read(key) if @order
        return [] unless oldest

        newest = @signal.history(key, @order.gteq(Arel::Nodes::Quoted.new(oldest)))
        [newest, seen(key, fields: newest.last.size)]
      end

      # Those of some users whose histories are long.
      def among(keys)
        by_user = @rows.of_users(keys).group(@rows.user.node)
        @rows.keys(by_user.having(Arel.star.count.gt(ROWS)), %i[users]).flatten
      end

      private

      def of_user(key) = @rows.relation(@rows.user.node.eq(key))

      # Rows with no time cannot be told apart by age, so they never make a history long.
      def in_order(key) = of_user(key).where(@order.not_eq(nil))

      def oldest_to_read(key)
        newest_first = in_order(key).order(@order.desc)
        rows = newest_first.select(@order).limit(1).offset(ROWS)
        Database.uncached(@rows.model) do |connection|
          connection.select_value(rows.to_sql, Database::Adapter::LABEL)
        end
      end

      def seen(key, fields:)
        item = Database::Expression.derived([@rows.item]).first
        [@rows.derive(of_user(key).distinct, [@rows.item]), [NOTHING, item, *[NOTHING] * (fields - 2)]]
      end
    end
  end
end
