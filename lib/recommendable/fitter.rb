# frozen_string_literal: true

module Recommendable
  # Makes lists and models from one dataset. Each method that takes a block tells it the fraction done.
  class Fitter
    # Yields a fitter, and frees what it has made for its own use.
    def self.open(dataset, settings, scale: nil)
      fitter = new(dataset, settings, scale:)
      yield fitter
    ensure
      fitter&.release
    end

    def initialize(dataset, settings, scale: nil)
      @dataset = dataset
      @settings = settings
      @scale = scale
    end

    # How the scores are read.
    def scale = @scale ||= Native::Scale.of_dataset(@dataset, @settings)

    # Nil stands for an exact search.
    def partition(side, &progress) = compared(side).partition(side, options, &progress)

    def neighbors(side, **scope, &progress) = compared(side).neighbors(side, options(**scope), &progress)

    # What is popular is counted among all users, and not only the prototypes.
    def ranker(**changes, &progress) = Native::Ranker.fit(teachers, options(whole: @dataset, **changes), &progress)

    def predictor(&progress) = Native::Predictor.fit(teachers, options, &progress)

    def embedding(&progress) = Native::Embedding.fit(@dataset, options, &progress)

    # The ratings that models learn from.
    def teachers(&progress)
      return @dataset unless @settings[:prototypes]

      @teachers ||= @dataset.prototypes(options(min_overlap: 1), &progress)
    end

    def release = @teachers&.release

    private

    # Every user needs a list of their own, so similar users cannot do with prototypes.
    def compared(side) = side == :items ? teachers : @dataset

    def options(**changes) = Options.native(@settings.merge(scale:, **changes))
  end
end
