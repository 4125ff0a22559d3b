# frozen_string_literal: true

module Recommendable
  module Reads
    # Why items are recommended to a user.
    class Explanations < Reader
      def explain_recommendation(user, item) = explain_recommendations(user, [item]).values.first

      # Returns { item => { own item => its share of the score } }
      def explain_recommendations(user, given)
        given = Array.wrap(given)
        target = target_of(user)
        keys = items.keys_of(given)
        shares = with_scoring(target) { |scoring| shares(scoring, user, keys) } || keys.map { {} }

        own = items.load(visible(target, items, :recommended_items, user), shares.flat_map(&:keys).uniq)
        given.zip(shares).to_h do |item, by_key|
          [item, by_key.select { |key, _share| own.key?(key) }.transform_keys(own)]
        end
      end

      def trend_share(user, item)
        share = with_scoring(target_of(user)) do |scoring|
          scoring.model.trend_share(scoring.history(user), items.keys_of([item]).first, &scoring.lists)
        end
        share || 0.0
      end

      private

      # Returns { own item's key => its share } for each key.
      def shares(scoring, user, keys)
        if scoring.by_friends?
          followers = scoring.friends(user: users.key_of(user)).following(keys)
          return keys.map { |key| followers.fetch(key, []).index_with(1.0) }
        end

        history = scoring.history(user)
        # Every item's reasons come from the same lists.
        fetched = Hash.new { |known, wanted| known[wanted] = scoring.lists.call(*wanted) }
        keys.map { |key| scoring.model.explain(history, key) { |*wanted| fetched[wanted] }.transpose.to_h }
      end
    end
  end
end
