# frozen_string_literal: true

module Recommendable
  module SqlEngine
    # What a score says, in SQL. These are the formulas of the core's scale, for ratings that stay in the
    # database.
    class Weights
      def initialize(scale, adapter)
        @scale = scale
        @adapter = adapter
      end

      def weight(score) = @scale.fetch(:kind) == :opinions ? opinion(score) : amount(score)

      # For a +weight+ above zero. One halfway between two steps goes up, whatever its rounding error.
      def steps(weight)
        steps = "#{weight} * #{Native::Scale::STEPS}"
        "CASE WHEN #{steps} < 1 THEN 1e0 ELSE FLOOR(#{steps} + 0.500000001) END"
      end

      private

      def opinion(score)
        return literal(1) if @scale[:neutral] == @scale[:high]

        neutral = literal(@scale[:neutral])
        distance = @adapter.clamp("(#{score} - #{neutral}) / (#{literal(@scale[:high])} - #{neutral})", -1, 1)
        dislike = "WHEN #{score} < #{neutral} THEN #{Native::Scale::DISLIKE} * #{distance}"
        "CASE #{unrated(score)} #{dislike} ELSE #{distance} END"
      end

      def unrated(score)
        _least, greatest = @scale[:unrated]
        "WHEN #{score} <= #{literal(greatest)} THEN #{literal(Native::Scale::UNRATED)}" if greatest
      end

      def amount(score)
        ratio = "#{score} / #{literal(@scale.fetch(:typical))}"
        "SQRT(LN(1 + #{@adapter.clamp(ratio, 0, literal(Native::Scale::LARGEST_RATIO))}) / LN(#{literal(2)}))"
      end

      def literal(number) = @adapter.double(format("(%.17e)", number))
    end
  end
end
