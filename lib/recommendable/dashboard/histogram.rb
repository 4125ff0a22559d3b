# frozen_string_literal: true

module Recommendable
  module Dashboard
    # How many records have 0 ratings, 1, 2 to 3, 4 to 7 and so on, as bars. Places and sizes are percentages
    # of the drawing, from its top left.
    class Histogram
      # The bars stand on this line, and their labels go below it.
      BASE = 82
      # The share of its place that a bar fills.
      THICKNESS = 0.84
      # Of more bars than this, only every other one has a label.
      MOST_LABELS = 8

      # One bar, for the +records+ that have from +least+ to +most+ ratings.
      Bin = Struct.new(:records, :least, :most, :middle, :height, :few, :labeled, keyword_init: true)

      def initialize(spread)
        @spread = spread
        @step = 100.0 / spread.size
      end

      def bins = @spread.map.with_index { |records, number| bin(records, number) }

      def bar_width = THICKNESS * @step

      def left_of(bin) = bin.middle - (bar_width / 2)

      def top_of(bin) = BASE - bin.height

      private

      def bin(records, number)
        Bin.new(
          records:,
          least: (2**number) / 2,
          most: (2**number) - 1,
          middle: (number + 0.5) * @step,
          height: (BASE * records).fdiv(@spread.max).ceil,
          few: number < Operations::DataDiagnosis::FEW_BINS,
          labeled: @spread.size <= MOST_LABELS || number.even?
        )
      end
    end
  end
end
