# frozen_string_literal: true

module Recommendable
  module Fitting
    # Fits models on one dataset and scores them on another.
    class Evaluation
      # On this scale, what is popular is what most people have rated. That is the harder one to beat.
      COUNTING = { kind: :picks }.freeze

      # The +protocol+ has the options of the :scoring group.
      def initialize(train, test, protocol)
        @train = train
        @test = test
        @protocol = Options.with_defaults(protocol, :scoring)
      end

      def run(settings, opinions: settings.opinions?)
        everyone = settings.with(prototypes: nil) if settings.prototypes

        Figures.new(
          **figures(settings, opinions:),
          baseline: Figures.new(**baseline(everyone || settings, opinions:)),
          similar_items: Figures.new(**ranking(settings.with(algorithm: :item_knn))),
          all_users: everyone && Figures.new(**figures(everyone, opinions:))
        )
      end

      # Yields now and then, so that the caller can give up.
      def ranking(settings, scale: nil, &progress)
        ranker = Fitter.open(@train, settings, scale:) { |fitter| fitter.ranker(&progress) }
        figures = Native.ranking_quality(ranker, @train, @test, options(settings), &progress)
        figures.merge(k: @protocol[:k], algorithm: settings.algorithm)
      ensure
        ranker&.release
      end

      private

      def figures(settings, opinions:)
        return ranking(settings) unless opinions

        predictor = Fitter.open(@train, settings, &:predictor)
        ranking(settings).merge(errors(predictor, settings))
      ensure
        predictor&.release
      end

      def baseline(settings, opinions:)
        popular = ranking(settings.with(algorithm: :popular), scale: COUNTING)
        opinions ? popular.merge(errors(nil, settings)) : popular
      end

      def errors(predictor, settings) = Native.prediction_errors(predictor, @train, @test, options(settings))

      def options(settings)
        scale = Fitter.open(@train, settings, &:scale)
        { **settings.to_native, **@protocol, scale: }
      end
    end
  end
end
