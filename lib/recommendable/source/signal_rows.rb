# frozen_string_literal: true

module Recommendable
  class Source
    # A signal's rows, turned into ratings by its rule. They are read just as Rows are.
    class SignalRows
      # An older event counts for as little as one this old, since PostgreSQL raises where a power underflows.
      MOST_HALF_LIVES = 100

      # Amounts are added up by the hour, which leaves few rows and still tells a user's visits apart.
      HOUR = 3600

      attr_reader :user, :item, :score, :time, :order

      delegate :model, :some_users, :guests?, to: :@rows

      def initialize(rows, events:, as_of:)
        @rows = rows
        @signal = rows.signal
        @summed = @signal.amounts? && !events
        @as_of = as_of
        @adapter = Database.adapter_of(rows.model)
        score = Database::Expression.sql("#{@signal.weight} * #{value}")
        @selected = [rows.user, rows.item, score, last_time, last_key]
        @user, @item, @score, @time, @order = Database::Expression.derived(@selected)
      end

      def expressions = [user, item, score]

      def relation(condition = nil)
        rows = @rows.relation(condition).where(past)
        rows = rows.group(@rows.user.node, @rows.item.node, *hour) if @summed
        @rows.derive(rows, @selected)
      end

      def of_users(keys) = relation(@rows.users_in(keys))

      def of_items(keys)
        condition = @rows.item.in(keys)
        # A ranking needs the other rows of its list.
        if @signal.rule == :rankings
          condition = @rows.user.node.in(@rows.relation(condition).select(@rows.user.node).arel)
        end
        relation(condition).where(item.in(keys))
      end

      # A rule that adds up or compares a user's rows needs them all in one batch.
      def ranges = %i[amounts rankings].include?(@signal.rule) ? @rows.user_ranges : @rows.ranges

      def history(key, condition = nil)
        own = [@rows.user.node.eq(key), condition].compact.inject(:and)
        [relation(own), history_fields]
      end

      # The rows that the rule is applied to.
      def unmerged = @rows

      def histories(keys) = [of_users(keys), history_fields]

      def history_shape = { scored: true, timed: true, ordered: true }

      def recency = nil

      private

      # A signal merges a pair's rows whichever was changed last, so it does not say when that was.
      def history_fields = [*expressions, time, order, Database::Expression.null]

      def value
        case @signal.rule
        in :amounts then @summed ? total : amount
        in :likes then "1"
        in :dislikes then "(-1)"
        in :rankings then standing
        end
      end

      def amount
        return @adapter.double("1") unless @rows.score

        number = @adapter.number(@rows.score)
        "CASE WHEN #{@adapter.finite(number)} THEN #{number} END"
      end

      def total
        sum = @signal.half_life ? "SUM(#{amount} * #{decay})" : "SUM(#{amount})"
        @signal.options[:scale] == :log ? share_of_logarithm(sum) : sum
      end

      # The logarithm is that of a pair's whole sum, and each of its hours has an equal share.
      def share_of_logarithm(sum)
        keys = [@rows.user, @rows.item].map { |key| @adapter.compile(key.node) }
        pair = "OVER (PARTITION BY #{keys.join(", ")})"
        whole = "SUM(#{sum}) #{pair}"
        "LN(CASE WHEN #{whole} <= 0 THEN 1 ELSE 1 + #{whole} END) / COUNT(*) #{pair}"
      end

      def hour
        return unless made_at

        made_at.kind == :time ? Arel.sql("FLOOR(#{@adapter.epoch(made_at)} / #{HOUR})") : made_at.node
      end

      # A row with no time, or one in the future, counts in full.
      def decay
        raise OptionError, "half_life: needs a timestamp: column of times, dates or seconds" unless timestamp

        age = "(#{@as_of || @adapter.now(timestamp)} - #{@adapter.epoch(timestamp)})"
        half_lives = "COALESCE(#{age} / #{@signal.half_life.to_f}, 0)"
        "POWER(0.5, #{@adapter.clamp(half_lives, 0, MOST_HALF_LIVES)})"
      end

      # It runs from 1 for the first of a list down toward a half. A row with no position is seen, and not
      # rated.
      def standing
        position = column_sql(:position)
        list = [@adapter.compile(@rows.user.node), column_sql(:list), "(#{position} IS NULL)"].compact
        within = "PARTITION BY #{list.join(", ")}"
        ahead = @adapter.double("RANK() OVER (#{within} ORDER BY #{position}) - 1")
        "CASE WHEN #{position} IS NOT NULL THEN 1 - #{ahead} / (2 * COUNT(*) OVER (#{within})) END"
      end

      def column_sql(option)
        name = @signal.options[option]
        @adapter.compile(@rows.columns.find(name)) if name
      end

      # A row with no time is as old as can be.
      def past
        return unless @as_of&.finite? && made_at

        Arel.sql("COALESCE(#{@adapter.epoch(made_at)}, #{@as_of}) <= #{@as_of}")
      end

      def timestamp = @rows.columns.timestamp

      def made_at = @rows.columns.made_at

      def last_time = last(made_at && @adapter.epoch(made_at), :real)

      def last_key = last(@rows.order && @adapter.compile(@rows.order.node), :integer)

      def last(sql, kind)
        return Database::Expression.sql("NULL", kind) unless sql

        Database::Expression.sql(@summed ? "MAX(#{sql})" : sql, kind)
      end
    end
  end
end
