# frozen_string_literal: true

module Recommendable
  module Fitting
    # Holds out a share of a dataset, to evaluate or to tune on.
    class Experiment
      MODEL_GROUPS = %i[scores similarity model].freeze
      PROTOCOL_GROUPS = %i[split scoring].freeze

      # Checks a caller's options. Returns those of the model, and those of the protocol.
      def self.sort_options(options)
        Options.check(options, *MODEL_GROUPS, *PROTOCOL_GROUPS)
        [options.slice(*Options.names(*MODEL_GROUPS)), Options.with_defaults(options, *PROTOCOL_GROUPS)]
      end

      # A model is judged on what its users do next, wherever the ratings have times and users come back.
      def self.with_split(protocol, dataset)
        return protocol if protocol[:split]

        returning = dataset.returning_users?(protocol.merge(Recommendable.config.to_native))
        protocol.merge(split: returning ? :time : :random)
      end

      # Where the database turns events into ratings, +as_of+ reads the ratings as they stood at a moment.
      def initialize(dataset, settings, protocol, as_of: nil)
        @dataset = dataset
        @settings = settings
        @protocol = Experiment.with_split(protocol, dataset)
        @as_of = as_of
      end

      def evaluate(&on_list)
        with_evaluation(@dataset) { |evaluation| evaluation.run(@settings, &on_list) }
      end

      # Validates on a cut of the training side, so that a later +evaluate+ is still a fair test.
      def tune(**limits, &on_trial)
        budget = Options.with_defaults(Options.check(limits, :tuning), :tuning).fetch(:budget)
        train, test = @dataset.split(split_options)
        with_evaluation(train) { |evaluation| Tuning.new(evaluation, @settings, budget:, &on_trial).run }
      ensure
        [train, test].compact.each(&:release)
      end

      private

      def with_evaluation(dataset)
        train, test = dataset.split(split_options)
        ratings = @as_of&.call(dataset.last_moment_to_train_on(split_options))
        yield Evaluation.new(ratings || train, test, @protocol)
      ensure
        [train, test, ratings].compact.each(&:release)
      end

      def split_options = @protocol.merge(Recommendable.config.to_native)
    end
  end
end
