# frozen_string_literal: true

module Recommendable
  module Dashboard
    # One case of the last builds' backtests, as lines. Places are percentages of the plot, from its top left.
    class Plot
      SERIES = {
        ndcg: "Your recommendations", trending: "The trending items", popular: "The most popular items"
      }.freeze
      LEFT = 14
      RIGHT = 97
      TOP = 6
      BOTTOM = 86

      # +builds+ has the figures of each, with when it was +built_at+, oldest first.
      attr_reader :title, :builds

      def initialize(name, title, backtests)
        @title = title
        @builds = backtests.filter_map do |backtest|
          backtest[name]&.merge(built_at: Time.iso8601(backtest[:built_at]))
        end
        highest = builds.flat_map { |figures| figures.values_at(*SERIES.keys) }.max
        # The middle of the axis is rounded up to two digits, so that it and the top are round numbers.
        @top = highest.positive? ? (highest / 2).ceil(1 - Math.log10(highest / 2).floor) * 2 : 1.0
      end

      def points(series) = builds.map.with_index { |figures, number| [x(number), y(figures[series])] }

      # Returns { figure => its height } for the axis.
      def ticks = [0, @top / 2, @top].index_with { |figure| y(figure) }

      private

      def x(number)
        share = builds.one? ? 0.5 : number.fdiv(builds.size - 1)
        (LEFT + (share * (RIGHT - LEFT))).round(1)
      end

      def y(figure) = (BOTTOM - (figure / @top * (BOTTOM - TOP))).round(1)
    end
  end
end
