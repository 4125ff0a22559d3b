# frozen_string_literal: true

module Recommendable
  module Reads
    # Predicted ratings, which are nil until there is a build with ratings.
    class Predictions < Reader
      def predicted_rating(user, item) = predicted_ratings(user, [item]).values.first

      def predicted_ratings(user, given)
        given = Array.wrap(given)
        ratings = predict(user, given) { |predicted, _predictor| predicted }
        given.zip(ratings.to_a).to_h
      end

      def likely_to_like?(user, item)
        liked = predict(user, [item]) { |(rating), predictor| rating && predictor.liked?(rating) }
        liked || false
      end

      private

      # Yields the ratings and the predictor.
      def predict(user, given)
        explaining { settings.require_opinions }
        target = target_of(user)
        serve(target, :predictions) do |served|
          as_likes = target.fingerprint.other_scores?(served.build)
          history = target.source.history.of(users.key_of(user), as_likes:, dismissals: false)
          yield served.model.predict(history, items.keys_of(given)), served.model
        end
      end
    end
  end
end
