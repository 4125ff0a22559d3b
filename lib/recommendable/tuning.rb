# frozen_string_literal: true

module Recommendable
  # Looks for better options, one at a time, until nothing is left to try or the time is up.
  class Tuning
    RULES = { budget: 0.0..86_400.0 }.freeze
    BUDGET = 120
    # A smaller gain than this is likely to be luck.
    WORTHWHILE = 1.002

    # The values to try for each algorithm, likeliest gains first.
    SETTINGS = {
      ridge: {
        regularization: [5, 15, 40, 100], popularity: [-0.12, 0.05, 0.2], neighbors: [200], predictors: [100, 300, 500]
      },
      als: { confidence: [1, 3, 30], regularization: [3, 15, 60, 150], factors: [32, 128], iterations: [20] },
      item_knn: { shrinkage: [0, 3, 30, 100], neighbors: [25, 200] },
      user_knn: { neighbors: [50, 100, 200] },
      svd: { factors: [16, 32, 128] },
      friends_of_friends: {},
      popular: {}
    }.freeze

    class OutOfTime < Error; end

    # The options that were changed, nDCG with and without them, and each trial's options and nDCG.
    Result = Struct.new(:options, :ndcg, :previous_ndcg, :trials, :complete, keyword_init: true)

    def initialize(evaluation, settings, budget: BUDGET, &on_trial)
      @evaluation = evaluation
      @settings = settings
      @deadline = now + budget
      @on_trial = on_trial
      @best = {}
      @trials = {}
    end

    def run
      complete = search
      raise OptionError, "budget: is too short to try even the current options. Allow more seconds" if @trials.empty?

      trials = @trials.values
      Result.new(options: @best, ndcg: ndcg(@best), previous_ndcg: ndcg({}), trials:, complete:)
    end

    private

    def search
      ndcg({})
      # The metric decides the similar-items lists whatever the algorithm, so it is judged by those.
      choose(:metric, Options::SIMILARITY[:metric], algorithm: :item_knn)
      # Only the app can know that its users are its items.
      choose(:algorithm, Options::MODEL[:algorithm] - [:friends_of_friends])
      SETTINGS.fetch(@settings.call(@best)[:algorithm]).each { |option, values| choose(option, values) }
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
      settings = @settings.call(changes)
      # Only :item_knn recommends by the metric.
      key = settings[:algorithm] == :item_knn ? settings : settings.except(:metric, :by_weight, :shrinkage)
      (@trials[key] ||= trial(changes, settings)).last
    end

    def trial(changes, settings)
      check_time
      [changes, @evaluation.ranking(settings) { check_time }.fetch(:ndcg)].tap { @on_trial&.call(*_1) }
    end

    def check_time = now < @deadline || raise(OutOfTime)

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  end
end
