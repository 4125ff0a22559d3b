# frozen_string_literal: true

module Recommendable
  # Hands each read to the reader of its kind.
  module Reads
    READERS = {
      Similar => %i[similar_items similar_users similar_items_for item_similarity user_similarity],
      Recommendations => %i[
        recommended_items recommended_items_for recommended_for ranked_for
        popular_items trending_items repeat_items
      ],
      Explanations => %i[explain_recommendation explain_recommendations trend_share],
      Predictions => %i[predicted_rating predicted_ratings likely_to_like?],
      Tastes => %i[taste_vector taste_vectors taste_cluster taste_clusters]
    }.flat_map { |reader, operations| operations.product([reader]) }.to_h.freeze

    # The +receiver+ is the record or the class that the app called a method on.
    def self.call(definition, operation, receiver, *arguments, tenant: nil, **keywords)
      payload = { recommender: definition.name, operation: }
      ActiveSupport::Notifications.instrument("read.recommendable", payload) do
        reader = READERS.fetch(operation).new(definition, operation, tenant)
        reader.public_send(operation, receiver, *arguments, **keywords)
      end
    end
  end
end
