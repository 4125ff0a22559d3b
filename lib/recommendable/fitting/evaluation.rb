# frozen_string_literal: true

module Recommendable
  module Fitting
    # Fits models on one dataset and scores them on another.
    class Evaluation
      # The baselines count ratings and ignore their scores, since that makes them harder to beat.
      COUNTING = { kind: :picks }.freeze

      # The +protocol+ has the options of the :scoring group, and the +split+ that made the datasets if that
      # is known. Models choose their mix on a split of the same kind, within the training side.
      def initialize(train, test, protocol)
        @train = train
        @test = test
        @split = protocol[:split] || train.split_before(test)
        @protocol = Options.with_defaults(protocol, :scoring)
      end

      # Yields each user's id, their list, and how many of their held-out events the model was shown.
      def run(settings, opinions: settings.opinions?, &on_list)
        everyone = settings.with(prototypes: nil) if settings.prototypes
        own = figures(settings, opinions:, with_lists: block_given?)
        own.delete(:lists)&.each { |answer| on_list.call(*answer) }

        Figures.new(
          **own,
          split: @split,
          baseline: Figures.new(**baseline(everyone || settings, opinions:)),
          trending: trending(everyone || settings),
          similar_items: Figures.new(**ranking(settings, algorithm: :item_knn)),
          all_users: everyone && Figures.new(**figures(everyone, opinions:))
        )
      end

      # Yields now and then, so that the caller can give up.
      def ranking(settings, algorithm: settings.algorithm, scale: nil, with_lists: false, &progress)
        ranker = Fitter.open(@train, settings, scale:) do |fitter|
          fitter.ranker(algorithm:, split: @split, &progress)
        end
        options = options(settings).merge(with_lists:)
        Native.ranking_quality(ranker, @train, @test, options, &progress).merge(k: @protocol[:k], algorithm:)
      ensure
        ranker&.release
      end

      private

      def figures(settings, opinions:, with_lists: false)
        figures = ranking(settings, with_lists:)
        return figures unless opinions

        predictor = Fitter.open(@train, settings, &:predictor)
        figures.merge(errors(predictor, settings))
      ensure
        predictor&.release
      end

      def baseline(settings, opinions:)
        popular = ranking(settings, algorithm: :popular, scale: COUNTING)
        opinions ? popular.merge(errors(nil, settings)) : popular
      end

      def trending(settings)
        Figures.new(**ranking(settings, algorithm: :trending, scale: COUNTING)) if @train.ordered?
      end

      def errors(predictor, settings) = Native.prediction_errors(predictor, @train, @test, options(settings))

      def options(settings)
        scale = Fitter.open(@train, settings, &:scale)
        { **settings.to_native, **@protocol, scale: }
      end
    end
  end
end
