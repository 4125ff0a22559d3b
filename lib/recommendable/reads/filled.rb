# frozen_string_literal: true

module Recommendable
  module Reads
    # A ranker that goes on with another's keys, once a ranking has run out.
    class Filled
      def initialize(ranking, filler)
        @ranking = ranking
        @filler = filler
      end

      def best(count, among: nil)
        filler = @filler.best(count, among:)
        @ranking.filled(filler.keys, complete: filler.complete?)
      end
    end
  end
end
