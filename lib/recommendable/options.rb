# frozen_string_literal: true

module Recommendable
  # The options that the macro and Dataset share, and the one home of their defaults.
  module Options
    RATINGS = {
      feedback: %i[explicit implicit],
      duplicates: %i[last sum max mean],
      range: { "a range of scores, such as 1..5" => ->(range) { Options.scores?(range) } }
    }.freeze

    SIMILARITY = {
      metric: %i[weighted_pearson pearson cosine jaccard euclidean manhattan],
      missing: %i[zero ignore],
      min_overlap: 1..1_000_000_000,
      shrinkage: 0.0..1e9,
      min_score: -Float::INFINITY..1.0,
      neighbors: 1..100_000,
      engine: %i[native],
      search: %i[auto exact partitioned],
      recall: 0.1..1.0,
      prototypes: 1..1_000_000_000,
      selection: %i[random clusters]
    }.freeze

    MODEL = {
      algorithm: %i[ridge item_knn user_knn als svd friends_of_friends popular],
      predictors: 1..2000,
      regularization: 0.001..1e6,
      popularity: -1.0..1.0,
      confidence: 0.0..1000.0,
      factors: [16, 32, 64, 128],
      iterations: 1..1000
    }.freeze

    EMBEDDING = { vectors: [true, false], clusters: 1..10_000 }.freeze
    CONTENT = { blend: 0.01..1e6 }.freeze

    # All that the SQL engine can do, where the native one can do more.
    IN_SQL = {
      metric: %i[weighted_pearson pearson cosine jaccard], missing: %i[zero], search: %i[auto exact],
      algorithm: %i[item_knn friends_of_friends popular], build: %i[similar_items similar_users recommendations],
      vectors: [false], clusters: [], prototypes: [], shards: [1]
    }.freeze

    OUTPUT = { limit: 1..100_000, build: Parts::RULE }.freeze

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
    RECALL = 0.9
    CLUSTERS = 20
    BLEND = 3
    # With fewer, a list could be one person's history.
    MIN_OVERLAP = 2
    SEED = 1
    # Finding each prototype's cluster takes time in proportion to the square of their number.
    MOST_CLUSTER_PROTOTYPES = 20_000

    class << self
      # All options with their defaults, under the names that the core knows.
      def settings(options, scored:)
        defaults = { **MODEL_DEFAULTS, clusters: CLUSTERS, blend: BLEND, fresh: nil }
        defaults.merge!(sql_defaults(options)) if options[:engine] == :sql
        { **ratings(options, scored:), **similarity(options), **defaults, **options.slice(*defaults.keys) }
      end

      # Adds what every call into the core needs to know.
      def native(settings)
        config = Recommendable.config
        settings.merge(threads: config.threads, simd: config.simd, memory_limit: config.memory_limit)
      end

      def ratings(options, scored:)
        feedback = options.fetch(:feedback, scored ? :explicit : :implicit)
        # Without scores a pair counts 1, however often it occurs.
        duplicates = { explicit: :last, implicit: :sum }.fetch(feedback) if scored
        { feedback:, duplicates: options.fetch(:duplicates, duplicates || :max), range: ends(options[:range], feedback) }
      end

      def scores?(range)
        range.is_a?(Range) && !range.exclude_end? && [range.begin, range.end].all?(Numeric) &&
          range.begin < range.end && (-Native::MAX_SCORE..Native::MAX_SCORE).cover?(range)
      end

      def similarity(options)
        metric = options.fetch(:metric, :weighted_pearson)
        weighted = metric == :weighted_pearson
        {
          metric: weighted ? :pearson : metric,
          missing: options.fetch(:missing, :zero),
          by_weight: !options.key?(:metric) && options[:missing] != :ignore,
          min_overlap: options.fetch(:min_overlap, MIN_OVERLAP),
          min_friends: options.fetch(:min_overlap, 1),
          shrinkage: options.fetch(:shrinkage, weighted ? PEARSON_SHRINKAGE : 0),
          min_score: options.fetch(:min_score, 0.0),
          item_neighbors: options.fetch(:neighbors, ITEM_NEIGHBORS),
          user_neighbors: options.fetch(:neighbors, USER_NEIGHBORS),
          **search(options)
        }
      end

      private

      def ends(range, feedback)
        return unless range
        raise OptionError, "range: is the scale of opinions, so it needs scores that are not amounts" if feedback != :explicit

        [range.begin.to_f, range.end.to_f]
      end

      def search(options)
        if options[:selection] == :clusters && options[:prototypes].to_i > MOST_CLUSTER_PROTOTYPES
          raise OptionError, "selection: :clusters takes up to #{MOST_CLUSTER_PROTOTYPES} prototypes"
        end

        defaults = { search: :auto, recall: RECALL, prototypes: nil, selection: :random }
        { **defaults, **options.slice(*defaults.keys), seed: SEED }
      end

      def sql_defaults(options)
        options.slice(*IN_SQL.keys).each do |name, value|
          refused = (Array(value) - IN_SQL[name]).first or next
          others = ". It takes #{IN_SQL[name].map(&:inspect).join(", ")}" if IN_SQL[name].any?
          raise OptionError, "engine: :sql cannot do #{name}: #{refused.inspect}#{others}"
        end
        { algorithm: IN_SQL[:algorithm].first }
      end
    end
  end
end
