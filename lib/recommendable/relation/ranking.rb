# frozen_string_literal: true

module Recommendable
  module Relation
    # Keys in order, with their scores.
    class Ranking
      # For up to this many records, looking through the keys is quicker than indexing them.
      FEW = 100

      # Takes a stored list, or nil for none.
      def self.unpack(packed, build: nil) = packed ? new(*Native.unpack(packed), build:) : new(build:)

      # +build+ is the cache version of the build that it came from.
      attr_reader :keys, :scores, :build

      # One that is not +complete+ is only the start of a longer one.
      def initialize(keys = [], scores = [], complete: true, build: nil)
        @keys = keys
        @scores = scores
        @complete = complete
        @build = build
      end

      def complete? = @complete

      def size = keys.size

      # A ranking is the simplest ranker. It has nothing left to work out, and so gives all that it has.
      def best(_count, **) = self

      # The same keys, taken to be all that there are.
      def completed = first(size)

      def first(count) = Ranking.new(keys.first(count), scores.first(count), build:)

      def select = at(keys.each_index.select { |position| yield keys[position] })

      def without(others)
        return self if others.empty?

        others = others.to_set
        select { |key| others.exclude?(key) }
      end

      # Of a ranking that goes on, this gives only the start that later keys could not change.
      def varied(seed) = at(Native.vary(keys, seed, complete?))

      # Adds keys that are scored 0.
      def filled(more, complete:) = Ranking.new(keys + more, scores + more.map { 0.0 }, complete:, build:)

      # The score of each of some keys.
      def scores_of(wanted)
        positions = keys.each_with_index.to_h if wanted.size > FEW
        wanted.map do |key|
          position = positions ? positions[key] : keys.index(key)
          position && scores[position]
        end
      end

      private

      def at(positions)
        chosen_keys = positions.map { |position| keys[position] }
        chosen_scores = positions.map { |position| scores[position] }
        Ranking.new(chosen_keys, chosen_scores, complete: complete?, build:)
      end
    end
  end
end
