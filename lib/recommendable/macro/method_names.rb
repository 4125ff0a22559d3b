# frozen_string_literal: true

module Recommendable
  module Macro
    # The methods that a recommender gives to models. Each Hash leads from a method's name to its read.
    class MethodNames
      TASTE = %i[taste_vector taste_cluster].freeze
      TASTES = %i[taste_vectors taste_clusters].freeze

      def initialize(definition)
        @definition = definition
      end

      def on_user
        {
          **names(:similar_users, "similar_#{@definition.users_name}"),
          **names(:recommended_items, "recommended_#{@definition.association}"),
          **names(:repeat_items, "repeat_#{@definition.association}"),
          **plain(:explain_recommendation, :explain_recommendations, :trend_share),
          **plain(:predicted_rating, :predicted_ratings, :likely_to_like?, *TASTE),
          similarity_to: :user_similarity
        }
      end

      def on_user_class = plain(:recommended_items_for, *TASTES)

      def on_item
        {
          **names(:similar_items, "similar_#{@definition.association}", *@definition.settings.as),
          **plain(*TASTE),
          similarity_to: :item_similarity
        }
      end

      def on_item_class
        plain(:similar_items_for, :recommended_for, :ranked_for, :popular_items, :trending_items, *TASTES)
      end

      private

      def names(operation, *others) = [operation, *others.map(&:to_sym)].index_with(operation)

      def plain(*operations) = operations.index_with(&:itself)
    end
  end
end
