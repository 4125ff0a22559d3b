# frozen_string_literal: true

module Recommendable
  module Operations
    # What a build's recommendations make of time, and how they did on its newest ratings, in plain words.
    class TimeSummary
      CASES = {
        returning: "returning users", visiting: "visits in progress", repeats: "lists with seen items"
      }.freeze
      DEGREES = { 0.3 => "a little more", 0.7 => "more", Float::INFINITY => "far more" }.freeze
      UNTESTED = "too few users came back lately, or there was nothing to try"
      LEAST_LARGE_CROWD = 0.05
      SPANS = { "day" => 86_400, "hour" => 3600, "minute" => 60, "second" => 1 }.freeze

      def initialize(build)
        @time = build.time
        @ridge = build.options[:algorithm] == "ridge"
        @timed = build.parts.include?(:recommendations) && build.details.key?(:time) && !build.empty?
      end

      def lines = uses_time? ? uses + backtest : uses

      # The lines without those of the backtest.
      def uses
        return [] unless @timed
        return ["the ratings have no times that differ, so order and trends play no part"] unless @time
        return ["this algorithm ignores times, which serve only trending and repeat items"] unless @ridge

        [*mixes, *repeats]
      end

      # For a build that has no backtest, why that is. It is nil if the build does not say.
      def why_untested = uses_time? ? UNTESTED : uses.last

      private

      def uses_time? = @timed && @ridge && !@time.nil?

      def mixes
        returning, visiting = @time.values_at(:returning, :visiting)
        return ["for all users, #{mix(returning)}"] if returning == visiting

        ["for #{CASES[:returning]}, #{mix(returning)}", "for #{CASES[:visiting]}, #{mix(visiting)}"]
      end

      def mix(mix) = "#{recency(mix[:recency])}, and #{trend(mix)}"

      def recency(strength)
        return "order plays no part" if strength.zero?

        degree = DEGREES.find { |most, _words| strength <= most }.last
        "newer ratings count #{degree} (recency: #{format("%g", strength)})"
      end

      def trend(mix)
        return "trends play no part" unless mix[:trend]

        lifted = mix[:crowd] > LEAST_LARGE_CROWD ? "rising and hot items are" : "rising items are"
        "#{lifted} lifted (a pick counts half after #{span(mix)})"
      end

      def span(mix)
        seconds = mix[:trend_seconds]
        return format("%.3g of the timestamps' units", mix[:trend]) unless seconds

        unit, length = SPANS.find { |_unit, length| seconds >= length } || SPANS.to_a.last
        Wording.count(seconds.fdiv(length).round, unit)
      end

      def repeats
        return unless @time.dig(:repeats, :ranked)

        percent = (@time.dig(:repeats, :share) * 100).round
        "#{percent}% of picks are repeats, so include_seen: ranks a user's own items by habit"
      end

      def backtest
        lines = @time[:backtest].map do |name, figures|
          "backtest of #{CASES.fetch(name)}, on #{Wording.count(figures[:users], "user")}: #{scores(figures)}"
        end
        lines.presence || ["no backtest: #{UNTESTED}"]
      end

      def scores(figures)
        format("nDCG@10 %<ndcg>.4f, against %<timeless>.4f without time, " \
               "%<trending>.4f for trending and %<popular>.4f for popular items", figures)
      end
    end
  end
end
