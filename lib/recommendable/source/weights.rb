# frozen_string_literal: true

module Recommendable
  class Source
    # What a score says, in SQL. These are the formulas of the core's scale, for ratings that stay in the database.
    class Weights
      STEPS = Native::Scale::STEPS

      def initialize(scale, adapter)
        @scale = scale
        @adapter = adapter
      end

      def weight(score) = @scale.fetch(:kind) == :opinions ? opinion(score) : amount(score)

      # For a +weight+ above zero.
      def steps(weight) = "CASE WHEN #{weight} * #{STEPS} < 1 THEN 1e0 ELSE FLOOR(#{weight} * #{STEPS} + 0.500000001) END"

      private

      def opinion(score)
        neutral, high, unrated = @scale.values_at(:neutral, :high, :unrated)
        return literal(1) if neutral == high

        distance = @adapter.clamp("(#{score} - #{literal(neutral)}) / (#{literal(high)} - #{literal(neutral)})", -1, 1)
        marks = "WHEN #{score} <= #{literal(unrated.last)} THEN #{literal(Native::Scale::UNRATED)}" if unrated
        "CASE #{marks} WHEN #{score} < #{literal(neutral)} THEN #{Native::Scale::DISLIKE} * #{distance} ELSE #{distance} END"
      end

      def amount(score)
        ratio = @adapter.clamp("#{score} / #{literal(@scale.fetch(:typical))}", 0, literal(Native::Scale::LARGEST_RATIO))
        "SQRT(LN(1 + #{ratio}) / LN(#{literal(2)}))"
      end

      def literal(number) = @adapter.double(format("(%.17e)", number))
    end
  end
end
