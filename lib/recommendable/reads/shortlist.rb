# frozen_string_literal: true

module Recommendable
  module Reads
    # A ranker for the items that a model has scored.
    class Shortlist
      # With +unrated+, a ranking ends with the items in scope that nobody has rated.
      def initialize(scored_items, request, build:, unrated: false)
        @scored_items = scored_items
        @request = request
        @build = build
        @unrated = unrated && request[:fallback]
      end

      def best(count, among: nil)
        keys, scores = @scored_items.rank({ **@request, limit: count, among:, rated_only: !@unrated })
        # The model knows of unrated items only from +among+.
        complete = keys.size < count && !(@unrated && among.nil?)
        Relation::Ranking.new(keys, scores, complete:, build: @build&.token)
      end
    end
  end
end
