# frozen_string_literal: true

module Recommendable
  module Operations
    # Evaluates or tunes on a target's current ratings. No build is touched.
    class TargetExperiment
      def initialize(target, options)
        @target = target
        @changes, @protocol = Fitting::Experiment.sort_options(options)
      end

      def evaluate(&on_list)
        figures = with_experiment { |experiment| experiment.evaluate(&on_list) }
        # Only an evaluation of the recommender as it is declared is worth keeping.
        keep(figures) if @changes.empty?
        figures
      end

      def tune(**limits, &on_trial)
        with_experiment { |experiment| experiment.tune(**limits, &on_trial) }
      end

      private

      def with_experiment(&block)
        settings = @target.settings.with(**@changes)
        dataset = @target.source.dataset(timed: true)
        @protocol = Fitting::Experiment.with_split(@protocol, dataset)
        by_time = @protocol[:split] == :time
        if by_time && @target.definition.signals.any?(&:rule)
          dataset.release
          on_events(settings, &block)
        elsif by_time && !dataset.ordered?
          dataset.release
          on_keys(settings, &block)
        else
          yield Fitting::Experiment.new(dataset, settings, @protocol)
        end
      ensure
        dataset&.release
      end

      # Signals are cut as single events, and the database then adds up those before the cut.
      def on_events(settings)
        events = @target.source(events: true).dataset(timed: true)
        yield Fitting::Experiment.new(events, settings, @protocol, as_of: method(:ratings_as_of))
      ensure
        events&.release
      end

      # Ratings without times can still be cut by their serial key. A build would learn no order or trend
      # from that key, so the experiment must not either.
      def on_keys(settings)
        dataset = @target.source.dataset(timed: :by_key)
        timeless = settings.with(recency: false, trend: false, repeats: false)
        yield Fitting::Experiment.new(dataset, timeless, @protocol)
      ensure
        dataset&.release
      end

      def ratings_as_of(moment) = @target.source(as_of: moment).dataset(timed: true)

      def keep(figures)
        details = { result: figures.dump, protocol: @protocol, **@target.fingerprint.to_h }
        @target.store.builds.record_evaluation(details)
      rescue NotInstalledError, ActiveRecord::ActiveRecordError => e
        # An app may well evaluate before it installs the tables, or on a copy that it cannot write to.
        ActiveRecord::Base.logger&.warn("The evaluation of #{@target} was not kept: #{e.message}")
      end
    end
  end
end
