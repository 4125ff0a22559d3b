# frozen_string_literal: true

require "recommendable"

module Recommendable
  # Include it in an app's tests to say what the lists are. Stubs last until the end of the test.
  #
  # A list is an Array of records, or a Hash of records and scores, and is read as the usual relation.
  module TestHelper
    STUBS = Concurrent::Map.new

    # Answers reads from the stubs. Only an app that includes the helper pays for the lookup.
    module StubbedReads
      def call(definition, operation, receiver, *arguments, **keywords)
        stub = STUBS[[operation, receiver]]
        stub&.call(definition, *arguments, **keywords) || super
      end
    end

    def self.included(base)
      Reads.singleton_class.prepend(StubbedReads)
      base.after { STUBS.clear } if base.respond_to?(:after)
    end

    def after_teardown
      STUBS.clear
      super
    end

    def stub_similar_items(item, list) = stub_list(:similar_items, item, list, :similar_score)

    def stub_similar_users(user, list) = stub_list(:similar_users, user, list, :similar_score)

    def stub_recommended_items(user, list) = stub_list(:recommended_items, user, list, :recommendation_score)

    def stub_popular_items(model, list) = stub_list(:popular_items, model, list, :recommendation_score)

    # Takes { item => rating }.
    def stub_predicted_ratings(user, ratings)
      STUBS[[:predicted_rating, user]] = ->(_definition, item, **) { ratings[item] }
      STUBS[[:predicted_ratings, user]] = ->(_definition, items, **) { items.index_with(&ratings) }
    end

    private

    def falling_scores(records) = records.each.with_index(1).to_h { |record, place| [record, 1.0 / place] }

    def stub_list(operation, subject, list, score_name)
      scores = list.is_a?(Hash) ? list : falling_scores(list)

      STUBS[[operation, subject]] = lambda do |definition, among: nil, exclude: nil, **|
        entity = Schema.of(definition).entity(Options::Parts.side(operation))
        next unless scores.keys.all?(entity.model)

        scope = entity.model.default_scoped.where.not(entity.key => entity.keys_of(exclude))
        scope = entity.narrow(scope, among) if among
        ranking = Relation::Ranking.new(entity.keys_of(scores.keys), scores.values, entity, score_name)
        ranking.relation(scope, definition.settings.limit)
      end
    end
  end
end
