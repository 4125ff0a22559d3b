# frozen_string_literal: true

module Recommendable
  # Every option, with its rule and its default. Options come in groups, and each call takes some of them.
  module Options
    # A default that is a lambda is given the values of the options above it.
    Option = Struct.new(:rule, :default)

    class << self
      # Returns the options, or raises for the first that is not in these groups or breaks its rule.
      def check(options, *groups, only: nil)
        return options if options.empty?

        rules = rows(*groups).transform_values(&:rule)
        Rule.check_all(options, only ? rules.slice(*only) : rules)
      end

      # The options that were given, and the defaults of the rest of these groups.
      def with_defaults(options, *groups)
        rows(*groups).each_with_object({}) do |(name, option), values|
          default = option.default
          values[name] = options.fetch(name) { default.is_a?(Proc) ? default.call(values) : default }
        end
      end

      def names(*groups) = rows(*groups).keys

      def rule(group, name) = TABLE.fetch(group).fetch(name).rule

      private

      def option(rule, default = nil) = Option.new(rule, default).freeze

      def rows(*groups) = {}.merge(*TABLE.fetch_values(*groups))
    end

    by_scores = ->(values) { values[:scored] ? :explicit : :implicit }
    # Without scores a pair counts 1, however often it occurs.
    by_feedback = lambda do |values|
      values[:scored] ? { explicit: :last, implicit: :sum }.fetch(values[:feedback]) : :max
    end
    by_metric = ->(values) { [nil, :weighted_pearson].include?(values[:metric]) ? 10 : 0 }
    by_engine = ->(values) { values[:engine] == :sql ? :item_knn : :ridge }
    by_split = ->(values) { { last: :next_item, last_visit: :next_visit }.fetch(values[:split], :new_items) }

    position = ->(number) { number.is_a?(Integer) && number.between?(0, 1_000_000) }
    column = { "a column's name" => [String, Symbol], "its position from 0" => position }
    records = { "a relation, records or ids" => Object }
    seed = option(0..(2**63), 1)

    TABLE = {
      # What the ratings themselves tell. No caller passes these.
      implied: {
        scored: option(Rule::BOOLEAN, true),
        fresh: option(0.0..),
        guest_prefix: option(Rule::NAME)
      },
      scores: {
        feedback: option(%i[explicit implicit], by_scores),
        range: option(Rule::SCORES)
      },
      dataset: {
        duplicates: option(%i[last sum max mean], by_feedback),
        blend: option(0.01..1e6, 3)
      },
      similarity: {
        metric: option(%i[weighted_pearson pearson cosine jaccard euclidean manhattan]),
        missing: option(%i[zero ignore], :zero),
        # With fewer, a list could be one person's history.
        min_overlap: option(1..1_000_000_000, 2),
        shrinkage: option(0.0..1e9, by_metric),
        min_score: option(-Float::INFINITY..1.0, 0.0),
        neighbors: option(1..100_000),
        engine: option(%i[native], :native),
        search: option(%i[auto exact partitioned], :auto),
        recall: option(0.1..1.0, 0.9),
        prototypes: option(1..1_000_000_000),
        selection: option(%i[random clusters], :random)
      },
      # Where one of these has no default, the core derives it from the data.
      model: {
        algorithm: option(%i[ridge item_knn user_knn als svd friends_of_friends popular trending], by_engine),
        recency: option(Rule::RECENCY, :auto),
        trend: option(Rule::TREND, :auto),
        repeats: option([:auto, false], :auto),
        predictors: option(1..2000),
        regularization: option(0.001..1e6),
        popularity: option(-1.0..1.0, -0.05),
        confidence: option(0.0..1000.0, 10),
        factors: option([16, 32, 64, 128], 64),
        iterations: option(1..1000, 10)
      },
      output: {
        limit: option(1..100_000, 10),
        build: option(Parts::RULE)
      },
      svd: {
        factors: option(1..512, 64),
        seed:
      },
      macro: {
        vectors: option(Rule::BOOLEAN, false),
        clusters: option(1..10_000, 20),
        engine: option(%i[native sql], :native),
        shards: option(1..100, 1),
        as: option(Rule::NAME),
        tenant: option(Rule::NAME.merge("false" => false)),
        candidates: option(Rule::LAMBDA.merge("a Hash of them" => Hash))
      },
      # How an association is read, on the macro or in its block.
      association: {
        through: option(Rule::NAME),
        scope: option(Rule::LAMBDA),
        guests: option(Rule::NAME),
        timestamp: option(Rule::NAME.merge("false" => false)),
        score: option({ "a column's name" => Symbol, "Arel.sql(...)" => String })
      },
      signal: {
        weight: option(0.001..1000.0, 1),
        scale: option(%i[linear log], :linear),
        half_life: option(Rule::DURATION),
        position: option(Rule::NAME),
        list: option(Rule::NAME),
        item: option({ "Arel.sql(...)" => String }),
        from: option(Rule::NAME)
      },
      file: {
        user: option(column),
        item: option(column),
        score: option(column.merge("false" => false)),
        timestamp: option(column.merge("false" => false)),
        decimal: option(%w[. ,]),
        header: option(Rule::BOOLEAN),
        encoding: option({ "an encoding or its name" => [Encoding, String] }),
        time_format: option({ "a format such as \"%d/%m/%Y\"" => String })
      },
      request: {
        among: option(records),
        exclude: option(records),
        include_seen: option(Rule::BOOLEAN, false),
        fallback: option(Rule::BOOLEAN, true)
      },
      # With no split named, an experiment goes by time if it can.
      split: {
        split: option(%i[random time last last_visit]),
        holdout: option(0.001..0.999, 0.2),
        seed:
      },
      scoring: {
        k: option(1..10_000, 10),
        relevant: option(%i[all liked], :all),
        predict: option(%i[new_items next_item next_visit], by_split),
        seed:,
        max_users: option(1..1_000_000_000, 50_000)
      },
      tuning: {
        budget: option(0.0..86_400.0, 120)
      }
    }.freeze
  end
end
