# frozen_string_literal: true

module Recommendable
  class Source
    # A signal's rows, turned into ratings by its rule. It is read as a Query is.
    class Derived
      # An older event counts for as little as one this old, since PostgreSQL raises where a power underflows.
      MOST_HALF_LIVES = 100

      attr_reader :user, :item, :time, :fields

      delegate :some_users, to: :@query

      def initialize(query, signal, events: false, as_of: nil)
        @summed = signal.rule == :amounts && !events
        @as_of = as_of
        @query = query
        @rule, @options = signal.rule, signal.options
        @adapter = Adapters.of(query.model)
        @inner = [query.user, query.item, Field.sql("#{@options.fetch(:weight, 1).to_f} * #{send(@rule)}"), latest]
        *@fields, @time = Field.derived(@inner)
        @user, @item = @fields
      end

      def relation(condition = nil)
        rows = @query.relation(condition).where(past)
        @query.derive(@summed ? rows.group(@query.user.node, @query.item.node) : rows, @inner)
      end

      def of_users(keys) = relation(@query.user.in(keys))

      # A ranking needs the other rows of its list.
      def of_items(keys)
        own = @query.item.in(keys)
        relation(@rule == :rankings ? @query.user.node.in(@query.relation(own).select(@query.user.node).arel) : own)
          .where(item.in(keys))
      end

      # A rule that adds up or compares a user's rows needs them all in one batch.
      def ranges = %i[amounts rankings].include?(@rule) ? @query.user_ranges : @query.ranges

      def history(key) = [relation(@query.user.node.eq(key)), [*fields, time]]

      def scored? = true

      def recency = nil

      private

      def amounts
        score = @query.columns.score&.then { @adapter.number(_1) }
        amount = score ? "CASE WHEN #{@adapter.finite(score)} THEN #{score} END" : @adapter.double("1")
        return amount unless @summed

        sum = "SUM(#{amount}#{" * #{decay}" if @options[:half_life]})"
        @options[:scale] == :log ? "LN(CASE WHEN #{sum} <= 0 THEN 1 ELSE 1 + #{sum} END)" : sum
      end

      # A row with no time, or one in the future, counts in full.
      def decay
        time = timestamp or raise OptionError, "half_life: needs a timestamp: column of times, dates or seconds"
        age = @as_of ? "(#{@as_of} - #{@adapter.epoch(time)})" : @adapter.age(time)
        lives = "COALESCE(#{age} / #{@options[:half_life].to_f}, 0)"
        "POWER(0.5, #{@adapter.clamp(lives, 0, MOST_HALF_LIVES)})"
      end

      # A row with no time is as old as can be.
      def past
        Arel.sql("COALESCE(#{@adapter.epoch(timestamp)}, #{@as_of}) <= #{@as_of}") if @as_of&.finite? && timestamp
      end

      def likes = "1"

      def dislikes = "(-1)"

      # From 1 for the first of a list down toward a half. A row with no position is seen, and not rated.
      def rankings
        position, *list = @options.values_at(:position, :list).compact.map { @adapter.compile(@query.columns.find(_1)) }
        within = "PARTITION BY #{[@adapter.compile(@query.user.node), *list, "(#{position} IS NULL)"].join(", ")}"
        ahead = @adapter.double("RANK() OVER (#{within} ORDER BY #{position}) - 1")
        "CASE WHEN #{position} IS NOT NULL THEN 1 - #{ahead} / (2 * COUNT(*) OVER (#{within})) END"
      end

      def timestamp = @query.columns.timestamp&.then { _1 unless %i[string text].include?(_1.type) }

      def latest
        seconds = timestamp&.then { @adapter.epoch(_1) } or return Field.sql("NULL")
        Field.sql(@summed ? "MAX(#{seconds})" : seconds)
      end
    end
  end
end
