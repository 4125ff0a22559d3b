# frozen_string_literal: true

module Recommendable
  module Fitting
    # Makes lists and models from one dataset, for builds, plain Ruby and evaluation alike.
    #
    # A block is told the fraction done. +eligible+ is a dataset of the records that may be shown, for
    # which each list keeps room.
    class Fitter
      # Yields a fitter, and afterwards frees what it made for its own use.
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
      def scale = @scale ||= Native::Scale.of_dataset(@dataset, @settings.to_native)

      # Returns nil if the search is to be exact.
      def partition(side, &progress) = compared(side).partition(side, options, &progress)

      # A +share+ is the number of one part of the search, and the number of parts.
      def neighbors(side, partition: nil, share: nil, eligible: nil, &progress)
        compared(side).neighbors(side, options.merge(partition:, share:, eligible:), &progress)
      end

      # The list of one record, from a dataset that has only some of all the +raters+.
      def neighbors_of(key, side, raters:, eligible:)
        dataset = side == :users ? members : @dataset
        lists = dataset.neighbors(side, options.merge(only: key, raters:, eligible:))
        lists[key]
      ensure
        lists&.release
      end

      # How many items have just one rater in common with their best neighbor.
      def resting_on_one_rater(lists) = teaching_ratings.resting_on_one_rater(lists, options)

      # What is popular is counted among all users, and not only the prototypes. What it makes of time is
      # chosen on a +split+ of the dataset.
      def ranker(algorithm: @settings.algorithm, eligible: nil, split: :time, &progress)
        changes = { algorithm:, eligible:, split:, whole: @dataset }
        Native::Ranker.fit(teaching_ratings, options.merge(changes), &progress)
      end

      def predictor(&progress) = Native::Predictor.fit(teaching_ratings, options, &progress)

      # Raises if the predictor would not fit in memory.
      def afford_predictor = Native::Predictor.afford(teaching_ratings, options)

      def embedding(&progress) = Native::Embedding.fit(members, options, &progress)

      # The ratings that models learn from: those of the prototypes, or of everyone.
      def teaching_ratings(&progress)
        return @dataset unless @settings.prototypes

        @teaching_ratings ||= @dataset.prototypes(options.merge(min_overlap: 1), &progress)
      end

      # The ratings without those of guests, who are no records and so can be in no list or cluster.
      def members
        return @dataset unless @settings.guest_prefix

        @members ||= @dataset.without_users(@settings.guest_prefix, options)
      end

      def release = [@teaching_ratings, @members].compact.each(&:release)

      private

      # Every user needs a list of their own, so similar users cannot do with prototypes.
      def compared(side) = side == :items ? teaching_ratings : members

      def options = @settings.to_native.merge(scale:)
    end
  end
end
