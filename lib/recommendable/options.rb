# frozen_string_literal: true

module Recommendable
  # The options that the macro and Dataset share, and the one home of their defaults.
  module Options
    RATINGS = {
      feedback: %i[explicit implicit],
      duplicates: %i[last sum max mean]
    }.freeze

    SIMILARITY = {
      metric: %i[weighted_pearson pearson cosine jaccard euclidean manhattan],
      missing: %i[zero ignore],
      min_overlap: 1..1_000_000_000,
      shrinkage: 0.0..1e9,
      min_score: -Float::INFINITY..1.0,
      neighbors: 1..100_000,
      engine: %i[native],
      search: %i[auto exact]
    }.freeze

    LIMIT = 10
    ITEM_NEIGHBORS = 100
    USER_NEIGHBORS = 25
    PEARSON_SHRINKAGE = 10

    class << self
      def ratings(options, scored:)
        feedback = options.fetch(:feedback, scored ? :explicit : :implicit)
        # Without scores a pair counts 1, however often it occurs.
        duplicates = { explicit: :last, implicit: :sum }.fetch(feedback) if scored
        { feedback:, duplicates: options.fetch(:duplicates, duplicates || :max) }
      end

      def similarity(options)
        metric = options.fetch(:metric, :weighted_pearson)
        weighted = metric == :weighted_pearson
        {
          metric: weighted ? :pearson : metric,
          missing: options.fetch(:missing, :zero),
          min_overlap: options.fetch(:min_overlap, 1),
          shrinkage: options.fetch(:shrinkage, weighted ? PEARSON_SHRINKAGE : 0),
          min_score: options.fetch(:min_score, 0.0),
          item_neighbors: options.fetch(:neighbors, ITEM_NEIGHBORS),
          user_neighbors: options.fetch(:neighbors, USER_NEIGHBORS)
        }
      end
    end
  end
end
