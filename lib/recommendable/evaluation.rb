# frozen_string_literal: true

module Recommendable
  # Fits models on one dataset and scores them on another.
  class Evaluation
    SCORING = { k: 1..10_000, relevant: %i[all liked], max_users: 1..1_000_000_000 }.freeze
    SPLITTING = { split: %i[random time], holdout: 0.001..0.999, seed: 0..(2**63) }.freeze
    DEFAULTS = { k: 10, relevant: :all, max_users: 50_000, split: :random, holdout: 0.2, seed: 1 }.freeze

    # The figures of the recommender, with those of the popularity +baseline+ and of the +similar_items+ lists.
    # One that is built from prototypes also has those that it would get from +all_users+.
    Result = Struct.new(:ndcg, :recall, :precision, :hit_rate, :coverage, :rmse, :mae, :users, :k, :algorithm,
                        :baseline, :similar_items, :all_users, keyword_init: true) do
      def self.from_h(figures) = new(**figures.transform_values { _1.is_a?(Hash) ? from_h(_1) : _1 })

      def to_s = Scorecard.new(self).to_s
      alias_method :inspect, :to_s
    end

    # Yields an evaluation on a share of +dataset+ that is held out. Where the database turns events into ratings,
    # +as_of+ reads the ratings as they stood at a moment.
    def self.holding_out(dataset, protocol, as_of: nil)
      options = Options.native(DEFAULTS.merge(protocol))
      train, test = dataset.split(options)
      ratings = as_of&.call(dataset.last_moment_to_train_on(options))
      yield new(ratings || train, test, protocol)
    ensure
      [train, test, ratings].compact.each(&:release)
    end

    attr_reader :train

    def initialize(train, test, protocol)
      @train = train
      @test = test
      @protocol = DEFAULTS.merge(protocol)
    end

    def run(settings, opinions: settings[:feedback] == :explicit)
      # Recommending what most people have rated is harder to beat than what is best rated.
      baseline = ranking(settings, { algorithm: :popular, prototypes: nil }, scale: { kind: :picks })
      baseline = Result.new(**baseline, **(opinions ? errors(nil, settings) : {}))
      similar_items = Result.new(**ranking(settings, { algorithm: :item_knn }))
      all_users = Result.new(**figures(settings.merge(prototypes: nil), opinions)) if settings[:prototypes]
      Result.new(**figures(settings, opinions), baseline:, similar_items:, all_users:)
    end

    # Yields now and then, so that the caller can give up.
    def ranking(settings, changes = {}, scale: nil, &progress)
      ranker = Fitter.open(@train, settings.merge(changes), scale:) { |fitter| fitter.ranker(&progress) }
      figures = Native.ranking_quality(ranker, @train, @test, native(settings), &progress)
      figures.merge(@protocol.slice(:k), settings.merge(changes).slice(:algorithm))
    ensure
      ranker&.release
    end

    private

    def figures(settings, opinions) = { **ranking(settings), **(opinions ? predictions(settings) : {}) }

    def predictions(settings)
      predictor = Fitter.open(@train, settings, &:predictor)
      errors(predictor, settings)
    ensure
      predictor&.release
    end

    def errors(predictor, settings) = Native.prediction_errors(predictor, @train, @test, native(settings))

    def native(settings) = Options.native({ **settings, **@protocol, scale: Fitter.new(@train, settings).scale })
  end
end
