# frozen_string_literal: true

module Recommendable
  module Options
    # The options that were given and the defaults of all others, each as a method. It is frozen.
    class Settings
      GROUPS = %i[implied scores dataset similarity model output svd macro].freeze
      NAMES = Options.names(*GROUPS).freeze

      # Those that the core takes as they are.
      NATIVE = %i[
        feedback fresh duplicates blend missing min_overlap shrinkage min_score search recall prototypes
        selection seed algorithm predictors regularization popularity confidence factors iterations clusters
        recency repeats
      ].freeze

      # All that the SQL engine can do, where the native one can do more.
      IN_SQL = {
        metric: %i[weighted_pearson pearson cosine jaccard],
        missing: %i[zero],
        recency: [:auto, false],
        trend: [:auto, false],
        search: %i[auto exact],
        algorithm: %i[item_knn friends_of_friends popular],
        build: %i[similar_items similar_users recommendations],
        vectors: [false],
        clusters: [],
        prototypes: [],
        shards: [1]
      }.freeze

      ITEM_NEIGHBORS = 100
      USER_NEIGHBORS = 25
      # Finding each prototype's cluster takes time in proportion to the square of their number.
      MOST_CLUSTER_PROTOTYPES = 20_000

      NAMES.each do |name|
        define_method(name) { @values[name] }
      end

      # Takes options whose values have been checked.
      def initialize(**given)
        unknown = given.keys - NAMES
        raise ArgumentError, "there is no setting #{unknown.first.inspect}" if unknown.any?

        @given = given.freeze
        @values = Options.with_defaults(given, *GROUPS).freeze
        refuse_conflicts
        freeze
      end

      def with(**changes) = Settings.new(**@given, **changes)

      def marshal_dump = @given

      def marshal_load(given) = initialize(**given)

      def given?(name) = @given.key?(name)

      def opinions? = feedback == :explicit

      def in_database? = engine == :sql

      def friends_of_friends? = algorithm == :friends_of_friends

      # Whether similar lists compare what ratings say, and not the scores as they are.
      def by_weight? = metric.nil? && missing == :zero

      # Weighted Pearson is Pearson with a shrinkage.
      def formula = [nil, :weighted_pearson].include?(metric) ? :pearson : metric

      def neighbors_of(side) = neighbors || (side == :items ? ITEM_NEIGHBORS : USER_NEIGHBORS)

      # Who follows whom is no secret among friends, so one of them is enough.
      def min_friends = given?(:min_overlap) ? min_overlap : 1

      def parts = Array(build || usual_parts).uniq

      def require_opinions
        return if opinions?

        raise OptionError, "predicted ratings need scores that are opinions (feedback: :explicit)"
      end

      # All that decides what a fit gives, under the names that the core knows.
      def for_fitting
        {
          **@values.slice(*NATIVE),
          metric: formula,
          by_weight: by_weight?,
          trend: native_trend,
          range: range && [range.begin.to_f, range.end.to_f],
          item_neighbors: neighbors_of(:items),
          user_neighbors: neighbors_of(:users),
          min_friends:
        }
      end

      def to_native = for_fitting.merge(Recommendable.config.to_native)

      private

      # The SQL engine reads no times, so an evaluation of it must not fill its lists by them.
      def native_trend
        return false if in_database?

        trend.is_a?(Numeric) ? trend.to_f : trend
      end

      def usual_parts
        parts = [*Parts::SIMILAR, :recommendations]
        parts << :predictions if opinions? && !in_database?
        parts += Parts::VECTORS if vectors
        parts += Parts::CLUSTERS if given?(:clusters)
        parts
      end

      def refuse_conflicts
        refuse_beyond_sql if in_database?
        require_opinions if Array(build).include?(:predictions)

        if range && !opinions?
          raise OptionError, "range: is the scale of opinions, so it needs scores that are not amounts"
        end

        if selection == :clusters && prototypes.to_i > MOST_CLUSTER_PROTOTYPES
          raise OptionError, "selection: :clusters takes up to #{MOST_CLUSTER_PROTOTYPES} prototypes"
        end
      end

      def refuse_beyond_sql
        @given.slice(*IN_SQL.keys).each do |name, value|
          allowed = IN_SQL.fetch(name)
          refused = Array(value) - allowed
          next if refused.empty?

          others = ". It takes #{allowed.map(&:inspect).join(", ")}" if allowed.any?
          raise OptionError, "engine: :sql cannot do #{name}: #{refused.first.inspect}#{others}"
        end
      end
    end
  end
end
