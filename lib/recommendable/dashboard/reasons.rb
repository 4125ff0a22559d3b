# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Why a user gets their recommendations. Unlike the app's own explanations, these name the items that
    # candidates: hides, since they count all the same.
    class Reasons < Reads::Explanations
      MOST = 3
      # A trend is worth a mention once it gives this much of a score.
      NOTABLE = 0.1

      # +kind+ is :ratings, :friends, :popular, :trending or :filler. +causes+ are the records that did most
      # for the item, of which some may be +hidden+. It is +rising+ if a trend helps it too.
      Reason = Struct.new(:kind, :causes, :hidden, :rising)

      # Takes items that have their scores, and returns { item => Reason }
      def of(user, recommended)
        target = target_of(user)
        shares, build = with_scoring(target) do |scoring|
          [shares(scoring, user, items.keys_of(recommended)), scoring.build]
        end
        leading = shares.map { |by_key| leading(by_key) }
        causes = items.load(target.source.records(items.model), leading.flatten.uniq)
        shown = items.present_keys(visible(target, items, :recommended_items, user), causes.keys)

        recommended.zip(shares, leading).to_h do |item, by_key, keys|
          score = item.recommendation_score
          own = causes.slice(*keys)
          rising = trends?(build) && notable_trend?(score, by_key.values)
          [item, Reason.new(kind(score, keys, build), own.values, own.except(*shown).values, rising)]
        end
      end

      private

      def leading(shares) = shares.select { |_key, share| share.positive? }.keys.first(MOST)

      def kind(score, keys, build)
        return :filler unless score.positive?
        return settings.friends_of_friends? ? :friends : :ratings if keys.any?

        by_time = build&.time && build.options[:algorithm] != "popular"
        by_time ? :trending : :popular
      end

      # What the shares of the user's own items leave of a score is due to the trend.
      def notable_trend?(score, shares) = score - shares.sum > NOTABLE * score

      def trends?(build)
        mixes = build&.time&.values_at(:returning, :visiting)
        mixes.to_a.any? { |mix| mix[:trend] }
      end
    end
  end
end
