# frozen_string_literal: true

require "recommendable"

module Recommendable
  # Include it in an app's tests to say what each read gives. Stubs last until the end of the test.
  #
  # A list is an Array of records, or a Hash of records and scores, and is read as the usual relation. Each
  # stub takes +by:+, and raises for a subject or a record that no recommender would take or give.
  module TestHelper
    # Answers reads from the stubs. Only an app that includes the helper pays for the lookup.
    module StubbedReads
      def call(definition, operation, receiver, *arguments, **keywords)
        Reader.new(definition, operation, keywords[:tenant]).answer(receiver, arguments, keywords) { super }
      end
    end

    def self.included(base)
      Reads.singleton_class.prepend(StubbedReads)
      base.after { Stubs.clear } if base.respond_to?(:after)
    end

    def after_teardown
      Stubs.clear
      super
    end

    # This answers similar_items_for too.
    def stub_similar_items(item, list, by: nil) = Stubs.list(:similar_items, item, list, by:)

    def stub_similar_users(user, list, by: nil) = Stubs.list(:similar_users, user, list, by:)

    # This answers recommended_items_for and ranked_for too.
    def stub_recommended_items(user, list, by: nil) = Stubs.list(:recommended_items, user, list, by:)

    def stub_repeat_items(user, list, by: nil) = Stubs.list(:repeat_items, user, list, by:)

    def stub_popular_items(model, list, by: nil) = Stubs.list(:popular_items, model, list, by:)

    def stub_trending_items(model, list, by: nil) = Stubs.list(:trending_items, model, list, by:)

    # Takes the items of a cart, in any order, or their class for any cart.
    def stub_recommended_for(cart, list, by: nil)
      return Stubs.list(:recommended_for, cart, list, by:) if cart.is_a?(Class)

      cart = Array.wrap(cart)
      Stubs.list(:recommended_for, cart.first.class, list, by:, about: cart)
    end

    # Takes { own item => share }. This answers explain_recommendations too.
    def stub_explanation(user, item, shares, by: nil)
      Stubs.value(:explain_recommendation, user, shares, by:, about: [item], records: shares.keys)
    end

    def stub_trend_share(user, item, share, by: nil)
      Stubs.value(:trend_share, user, share, by:, about: [item])
    end

    # Takes { item => rating }.
    def stub_predicted_ratings(user, ratings, by: nil)
      Stubs.value(:predicted_ratings, user, ratings, by:, records: ratings.keys)
    end

    # The user is likely to like these items, and no others.
    def stub_likely_to_like(user, items, by: nil)
      Stubs.value(:likely_to_like?, user, items, by:, records: items)
    end

    def stub_similarity(record, other, score, by: nil)
      [record, other].permutation.each do |one, another|
        Stubs.value(%i[item_similarity user_similarity], one, score, by:, about: [another])
      end
    end

    # Takes { record => vector }. This answers taste_vector too.
    def stub_taste_vectors(model, vectors, by: nil)
      Stubs.value(:taste_vectors, model, vectors, by:, records: vectors.keys)
    end

    # Takes the members of each cluster. This answers taste_cluster too.
    def stub_taste_clusters(model, clusters, by: nil)
      Stubs.value(:taste_clusters, model, clusters, by:, records: clusters.flatten)
    end
  end
end
