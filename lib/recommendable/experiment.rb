# frozen_string_literal: true

module Recommendable
  # Evaluates or tunes on a Dataset, or on a recommender's current ratings. No build is touched.
  class Experiment
    MODEL = Model::RULES.except(*Options::OUTPUT.keys).freeze
    RULES = { **MODEL, **Evaluation::SCORING, **Evaluation::SPLITTING }.freeze
    DATASET = { "a Dataset" => Dataset }.freeze

    class << self
      # +source+ is a Dataset, or a model with the macro, or nil for the app's only recommender.
      def on(source, name, tenant, options)
        return on_dataset(source, options) if source.is_a?(Dataset)

        recommender = Registry.one(source, name)
        on_recommender(recommender, recommender.tenancy.of(nil, tenant), options)
      end

      def on_dataset(data, options) = new(data.scoring, options) { |_, &use| use.call(data.native, nil) }

      def on_recommender(recommender, tenant, options)
        base = { **recommender.all_options, **recommender.settings.slice(:feedback) }
        new(base, options, store: recommender.store(tenant)) do |timed, &use|
          dataset = Source.new(recommender, tenant, events: timed).dataset(timed:) { nil }
          as_of = ->(moment) { Source.new(recommender, tenant, as_of: moment).dataset(timed:) { nil } }
          use.call(dataset, (as_of if timed && recommender.signals.any?(&:rule)))
        ensure
          dataset&.release
        end
      end

      def evaluate_pair(train, test, options)
        Check.all({ train:, test:, **options }, { train: DATASET, test: DATASET, **MODEL, **Evaluation::SCORING })
        settings = Options.settings({ **train.scoring, **options }, scored: true)
        opinions = [settings[:feedback], test.feedback].all?(:explicit)
        Evaluation.new(train.native, test.native, options.slice(*Evaluation::SCORING.keys)).run(settings, opinions:)
      end
    end

    # The block lends the dataset to a block of its own.
    def initialize(base, options, store: nil, &lend)
      Check.all(options, RULES)
      # Only an evaluation of the recommender as it is declared is worth keeping.
      @store = store if options.slice(*MODEL.keys).empty?
      @options = base.merge(options.slice(*MODEL.keys))
      @protocol = options.except(*MODEL.keys)
      @lend = lend
    end

    def evaluate
      result = lend { |dataset, as_of| Evaluation.holding_out(dataset, @protocol, as_of:) { _1.run(settings) } }
      result.tap { keep(_1) }
    end

    # Validates on a cut of the training side, so that a later +evaluate+ is still a fair test.
    def tune(**limits, &on_trial)
      Check.all(limits, Tuning::RULES)
      lend do |dataset, as_of|
        Evaluation.holding_out(dataset, @protocol) do |outer|
          Evaluation.holding_out(outer.train, @protocol, as_of:) do |inner|
            Tuning.new(inner, method(:settings), **limits, &on_trial).run
          end
        end
      end
    end

    private

    def keep(result)
      figures = result.to_h.transform_values { _1.is_a?(Evaluation::Result) ? _1.to_h.compact : _1 }.compact
      @store&.builds&.record_evaluation({ result: figures, protocol: Evaluation::DEFAULTS.merge(@protocol) })
    rescue NotInstalledError, ActiveRecord::ActiveRecordError => e
      # An app may well evaluate before it installs the tables, or on a copy that it cannot write to.
      ActiveRecord::Base.logger&.warn("The evaluation of #{@store} was not kept: #{e.message}")
    end

    def settings(changes = {}) = Options.settings(@options.merge(changes), scored: true)

    def lend(&use) = @lend.call(@protocol[:split] == :time, &use)
  end
end
