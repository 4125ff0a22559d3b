# frozen_string_literal: true

module Recommendable
  module Fitting
    # Looks for better options, one at a time, until nothing is left to try or the time is up.
    class Tuning
      # A smaller gain than this is likely to be luck.
      WORTHWHILE = 1.002

      # The values to try for each algorithm, likeliest gains first.
      CHOICES = {
        ridge: {
          regularization: [5, 15, 40, 100],
          popularity: [-0.12, 0.05, 0.2],
          neighbors: [200],
          predictors: [100, 300, 500]
        },
        als: {
          confidence: [1, 3, 30],
          regularization: [3, 15, 60, 150],
          factors: [32, 128],
          iterations: [20]
        },
        item_knn: { shrinkage: [0, 3, 30, 100], neighbors: [25, 200] },
        user_knn: { neighbors: [50, 100, 200] },
        svd: { factors: [16, 32, 128] }
      }.freeze

      class OutOfTime < Error; end

      # The options that were changed, nDCG with and without them, and each trial's options and nDCG.
      Result = Struct.new(:options, :ndcg, :previous_ndcg, :trials, :complete, keyword_init: true)

      def initialize(evaluation, settings, budget:, &on_trial)
        @evaluation = evaluation
        @settings = settings
        @deadline = now + budget
        @on_trial = on_trial
        @best = {}
        @trials = {}
      end

      def run
        complete = search
        if @trials.empty?
          raise OptionError, "budget: is too short to try even the current options. Allow more seconds"
        end

        trials = @trials.values
        Result.new(options: @best, ndcg: ndcg(@best), previous_ndcg: ndcg({}), trials:, complete:)
      end

      private

      # Returns whether everything was tried.
      def search
        ndcg({})
        # The metric decides the similar-items lists whatever the algorithm, so it is judged by those.
        choose(:metric, Options.rule(:similarity, :metric), algorithm: :item_knn)
        # Only the app can know that its users are its items.
        choose(:algorithm, Options.rule(:model, :algorithm) - [:friends_of_friends])

        algorithm = @settings.with(**@best).algorithm
        CHOICES.fetch(algorithm, {}).each { |option, values| choose(option, values) }
        true
      rescue OutOfTime
        false
      end

      def choose(option, values, **fixed)
        values.each do |value|
          candidate = @best.merge(option => value)
          @best = candidate if ndcg(candidate.merge(fixed)) > ndcg(@best.merge(fixed)) * WORTHWHILE
        rescue OptionError
          # The SQL engine does not take every value.
          next
        end
      end

      def ndcg(changes)
        settings = @settings.with(**changes)
        key = settings.for_fitting
        # Only :item_knn recommends by the metric.
        key = key.except(:metric, :by_weight, :shrinkage) unless settings.algorithm == :item_knn
        @trials[key] ||= [changes, try(changes, settings)]
        @trials[key].last
      end

      def try(changes, settings)
        check_time
        ndcg = @evaluation.ranking(settings) { check_time }.fetch(:ndcg)
        @on_trial&.call(changes, ndcg)
        ndcg
      end

      def check_time
        raise OutOfTime if now >= @deadline
      end

      def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    end
  end
end
