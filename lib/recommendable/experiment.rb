# frozen_string_literal: true

module Recommendable
  # Evaluates or tunes on a Dataset, or on a recommender's current ratings. Nothing is stored.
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

      def on_dataset(data, options) = new({ feedback: data.feedback }, options) { |_, &use| use.call(data.native) }

      def on_recommender(recommender, tenant, options)
        new({ **recommender.options, **recommender.settings.slice(:feedback) }, options) do |timed, &use|
          dataset = Source.new(recommender, tenant).dataset(timed:) { nil }
          use.call(dataset)
        ensure
          dataset&.release
        end
      end

      def evaluate_pair(train, test, options)
        Check.all({ train:, test:, **options }, { train: DATASET, test: DATASET, **MODEL, **Evaluation::SCORING })
        settings = Options.settings({ feedback: train.feedback, **options }, scored: true)
        opinions = [settings[:feedback], test.feedback].all?(:explicit)
        Evaluation.new(train.native, test.native, options.slice(*Evaluation::SCORING.keys)).run(settings, opinions:)
      end
    end

    # The block lends the dataset to a block of its own.
    def initialize(base, options, &lend)
      Check.all(options, RULES)
      @options = base.merge(options.slice(*MODEL.keys))
      @protocol = options.except(*MODEL.keys)
      @lend = lend
    end

    def evaluate = holding_out { |evaluation| evaluation.run(settings) }

    # Validates on a cut of the training side, so that a later +evaluate+ is still a fair test.
    def tune(**limits, &on_trial)
      Check.all(limits, Tuning::RULES)
      holding_out do |outer|
        Evaluation.holding_out(outer.train, @protocol) { Tuning.new(_1, method(:settings), **limits, &on_trial).run }
      end
    end

    private

    def settings(changes = {}) = Options.settings(@options.merge(changes), scored: true)

    def holding_out(&use) = @lend.call(@protocol[:split] == :time) { Evaluation.holding_out(_1, @protocol, &use) }
  end
end
