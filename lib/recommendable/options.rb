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

    MODEL = {
      algorithm: %i[ridge item_knn user_knn als popular],
      predictors: 1..2000,
      regularization: 0.001..1e6,
      popularity: -1.0..1.0,
      confidence: 0.0..1000.0,
      factors: [16, 32, 64, 128],
      iterations: 1..1000
    }.freeze

    PARTS = %i[similar_items similar_users recommendations predictions].freeze

    OUTPUT = {
      limit: 1..100_000,
      build: { "some of #{PARTS.inspect}" => ->(parts) { Array(parts).each { Check.one(:build, _1, PARTS) }.any? } }
    }.freeze

    # Where a setting is nil, the core derives it from the data.
    MODEL_DEFAULTS = {
      algorithm: :ridge, predictors: nil, regularization: nil, popularity: -0.05,
      confidence: 10, factors: 64, iterations: 10
    }.freeze
    REQUEST = { among: nil, exclude: [], include_seen: false, fallback: true }.freeze
    LIMIT = 10
    ITEM_NEIGHBORS = 100
    USER_NEIGHBORS = 25
    PEARSON_SHRINKAGE = 10

    class << self
      # All options with their defaults, under the names that the core knows.
      def settings(options, scored:)
        { **ratings(options, scored:), **similarity(options), **MODEL_DEFAULTS, **options.slice(*MODEL.keys) }
      end

      # Adds what every call into the core needs to know.
      def native(settings)
        config = Recommendable.config
        settings.merge(threads: config.threads, simd: config.simd, memory_limit: config.memory_limit)
      end

      def parts(options, settings)
        parts = Array(options.fetch(:build) { settings[:feedback] == :explicit ? PARTS : PARTS - [:predictions] }).uniq
        require_opinions(settings) if parts.include?(:predictions)
        parts
      end

      def require_opinions(settings)
        return if settings[:feedback] == :explicit

        raise OptionError, "predicted ratings need scores that are opinions (feedback: :explicit)"
      end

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
