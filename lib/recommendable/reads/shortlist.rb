# frozen_string_literal: true

module Recommendable
  module Reads
    # A ranker for the items that a model has scored.
    class Shortlist
      # With +unrated+, a ranking ends with the items in scope that nobody has rated.
      def initialize(scored, request, build:, unrated: false)
        @scored = scored
        @request = request
        @build = build
        @unrated = unrated && request[:fallback]
      end

      def best(count, among: nil) = ranking(*@scored.rank(request(count, among)), count, among)

      # The same for Native::ScoredUsers: a ranking for each user at these +positions+.
      def best_of_each(positions, count, among: nil)
        lists = @scored.rank({ **request(count, among), positions:, **Recommendable.config.to_native })
        lists.map { |keys, scores| ranking(keys, scores, count, among) }
      end

      def release = @scored.release

      private

      def request(limit, among) = { **@request, limit:, among:, rated_only: !@unrated }

      def ranking(keys, scores, count, among)
        # The model knows of unrated items only from +among+.
        complete = keys.size < count && !(@unrated && among.nil?)
        Relation::Ranking.new(keys, scores, complete:, build: @build&.token)
      end
    end
  end
end
