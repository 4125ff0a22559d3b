# frozen_string_literal: true

module Recommendable
  class Recommender
    # Predicted ratings, which are nil until there is a build with ratings.
    module Predicting
      private

      def predicted_rating(user, item, tenant: nil) = predicted_ratings(user, [item], tenant:).values.first

      def predicted_ratings(user, given, tenant: nil)
        given = Array.wrap(given)
        given.zip(predict(user, given, tenant) { |ratings, _| ratings }.to_a).to_h
      end

      def likely_to_like?(user, item, tenant: nil)
        predict(user, [item], tenant) { |(rating), predictor| rating && predictor.liked?(rating) } || false
      end

      def predict(user, given, tenant)
        explaining { Parts.require_opinions(settings) }
        tenant = tenancy.of(user, tenant)
        serve(:predictions, tenant) do |predictor, _, build|
          yield predictor.predict(history(user, tenant, build), items.keys_of(given)), predictor
        end
      end
    end
  end
end
