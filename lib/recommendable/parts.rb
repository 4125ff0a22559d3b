# frozen_string_literal: true

module Recommendable
  # What a build can hold, and which of that a recommender's options ask for.
  module Parts
    SIMILAR = %i[similar_items similar_users].freeze
    VECTORS = %i[item_vectors user_vectors].freeze
    CLUSTERS = %i[item_clusters user_clusters].freeze
    ALL = [*SIMILAR, :recommendations, :predictions, *VECTORS, *CLUSTERS].freeze
    RULE = { "some of #{ALL.inspect}" => ->(parts) { Array(parts).each { Check.one(:build, _1, ALL) }.any? } }.freeze

    class << self
      def of(options, settings)
        parts = Array(options.fetch(:build) { usual(options, settings) }).uniq
        require_opinions(settings) if parts.include?(:predictions)
        parts
      end

      # Whose lists a part holds.
      def side(part) = part.match?(/item/) ? :items : :users

      def require_opinions(settings)
        return if settings[:feedback] == :explicit

        raise OptionError, "predicted ratings need scores that are opinions (feedback: :explicit)"
      end

      private

      def usual(options, settings)
        predictions = :predictions if settings[:feedback] == :explicit && options[:engine] != :sql
        [*SIMILAR, :recommendations, *predictions, *(VECTORS if options[:vectors]), *(CLUSTERS if options[:clusters])]
      end
    end
  end
end
