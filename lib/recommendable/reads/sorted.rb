# frozen_string_literal: true

module Recommendable
  module Reads
    # A ranker that drops only the keys that are excluded. Those that another leaves out come last.
    class Sorted
      # The +members+ are given where no condition can say which they are.
      def initialize(ranker, excluded:, members: nil)
        @ranker = ranker
        @excluded = excluded
        @members = members
      end

      def best(count, among: nil)
        among = [@members, among].compact.inject(:&)
        ranking = @ranker.best(count, among:)
        return ranking.filled([], complete: false) if among.nil? || ranking.size >= count

        ranking.filled((among - ranking.keys - @excluded).sort, complete: true)
      end
    end
  end
end
