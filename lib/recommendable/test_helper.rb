# frozen_string_literal: true

require "recommendable"

module Recommendable
  # Include it in an app's tests to say what the lists are. Stubs last until the end of the test.
  #
  # A list is an Array of records, or a Hash of records and scores, and is read as the usual relation.
  module TestHelper
    STUBS = Concurrent::Map.new

    # Answers reads from the stubs. Only an app that loads this file pays for the lookup.
    module Reads
      def read(operation, receiver, *arguments, **keywords)
        stub = STUBS[[operation, receiver]]
        stub&.call(self, *arguments, **keywords) || super
      end
    end

    def self.included(base)
      Recommender.prepend(Reads)
      base.after { STUBS.clear } if base.respond_to?(:after)
    end

    def after_teardown
      STUBS.clear
      super
    end

    def stub_similar_items(item, list) = stub_list(:similar_items, item, list, :items, :similar_score)

    def stub_similar_users(user, list) = stub_list(:similar_users, user, list, :users, :similar_score)

    def stub_recommended_items(user, list) = stub_list(:recommended_items, user, list, :items, :recommendation_score)

    def stub_popular_items(model, list) = stub_list(:popular_items, model, list, :items, :recommendation_score)

    # Takes { item => rating }.
    def stub_predicted_ratings(user, ratings)
      STUBS[[:predicted_rating, user]] = ->(_, item, **) { ratings[item] }
      STUBS[[:predicted_ratings, user]] = ->(_, items, **) { items.index_with(&ratings) }
    end

    private

    def stub_list(operation, subject, list, side_name, score_name)
      scores = list.is_a?(Hash) ? list : list.zip(1..).to_h.transform_values { 1.0 / _1 }
      STUBS[[operation, subject]] = lambda do |recommender, among: nil, exclude: nil, **|
        side = recommender.public_send(side_name)
        next unless scores.keys.all?(side.model)

        scope = side.model.default_scoped.where.not(side.key => side.keys_of(exclude))
        ranking = Ranking.new(side.keys_of(scores.keys), scores.values, side, score_name)
        ranking.relation(among ? side.narrow(scope, among) : scope, recommender.limit)
      end
    end
  end
end
