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

    # Yields an evaluation on a share of +dataset+ that is held out.
    def self.holding_out(dataset, protocol)
      parts = dataset.split(Options.native(DEFAULTS.merge(protocol)))
      yield new(*parts, protocol)
    ensure
      parts&.each(&:release)
    end

    attr_reader :train

    def initialize(train, test, protocol)
      @train = train
      @test = test
      @protocol = DEFAULTS.merge(protocol)
    end

    def run(settings, opinions: settings[:feedback] == :explicit)
      # Recommending what most people have rated is harder to beat than what is best rated.
      baseline = ranking(settings, { algorithm: :popular, feedback: :implicit, prototypes: nil })
      baseline = Result.new(**baseline, **(opinions ? errors(nil, settings) : {}))
      similar_items = Result.new(**ranking(settings, { algorithm: :item_knn }))
      all_users = Result.new(**figures(settings.merge(prototypes: nil), opinions)) if settings[:prototypes]
      Result.new(**figures(settings, opinions), baseline:, similar_items:, all_users:)
    end

    # Yields now and then, so that the caller can give up.
    def ranking(settings, changes = {}, &progress)
      ranker = Prototypes.fit(Native::Ranker, @train, settings.merge(changes), &progress)
      figures = Native.ranking_quality(ranker, @train, @test, native(settings), &progress)
      figures.merge(@protocol.slice(:k), settings.merge(changes).slice(:algorithm))
    ensure
      ranker&.release
    end

    private

    def figures(settings, opinions) = { **ranking(settings), **(opinions ? predictions(settings) : {}) }

    def predictions(settings)
      predictor = Prototypes.fit(Native::Predictor, @train, settings)
      errors(predictor, settings)
    ensure
      predictor&.release
    end

    def errors(predictor, settings) = Native.prediction_errors(predictor, @train, @test, native(settings))

    def native(settings) = Options.native(settings.merge(@protocol))
  end
end
