# frozen_string_literal: true

module Recommendable
  module Operations
    # Evaluates or tunes on a target's current ratings. No build is touched.
    class TargetExperiment
      def initialize(target, options)
        @target = target
        @changes, @protocol = Fitting::Experiment.sort_options(options)
      end

      def evaluate
        figures = with_experiment(&:evaluate)
        # Only an evaluation of the recommender as it is declared is worth keeping.
        keep(figures) if @changes.empty?
        figures
      end

      def tune(**limits, &on_trial)
        with_experiment { |experiment| experiment.tune(**limits, &on_trial) }
      end

      private

      def with_experiment
        settings = @target.settings.with(**@changes)
        by_time = @protocol[:split] == :time
        dataset = @target.source(events: by_time).dataset(timed: by_time)
        as_of = method(:ratings_as_of) if by_time && @target.definition.signals.any?(&:rule)
        yield Fitting::Experiment.new(dataset, settings, @protocol, as_of:)
      ensure
        dataset&.release
      end

      def ratings_as_of(moment) = @target.source(as_of: moment).dataset(timed: true)

      def keep(figures)
        @target.store.builds.record_evaluation({ result: figures.dump, protocol: @protocol })
      rescue NotInstalledError, ActiveRecord::ActiveRecordError => e
        # An app may well evaluate before it installs the tables, or on a copy that it cannot write to.
        ActiveRecord::Base.logger&.warn("The evaluation of #{@target} was not kept: #{e.message}")
      end
    end
  end
end
