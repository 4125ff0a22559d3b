# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Whether a target's recommendations are any good: by its build's own backtest, and by the last evaluation
    # if that was of the same options.
    class Quality
      Verdict = Struct.new(:text, :good)

      attr_reader :evaluation

      def initialize(target, build)
        @target = target
        @build = build
        @evaluation = target.store.builds.all.find(&:evaluated?)
        @objection = find_objection if evaluation
      end

      # The backtest's verdicts come first, and then the evaluation's.
      def verdicts = [*backtest_verdicts, evaluation_verdict].compact

      def backtest_verdicts
        backtest.map do |name, own|
          baseline, trending = own.values_at(:popular, :trending).map { |ndcg| Fitting::Figures.new(ndcg:) }
          figures = Fitting::Figures.new(ndcg: own[:ndcg], baseline:, trending:)
          verdict("For #{Operations::TimeSummary::CASES.fetch(name)}", figures)
        end
      end

      def evaluation_verdict
        verdict("In the evaluation of #{Wording.ago(evaluation.updated_at)}", figures) if evaluated?
      end

      # Whether there is an evaluation that still holds.
      def evaluated? = !evaluation.nil? && @objection.nil?

      def scorecard
        shared = @target.tenancy.shared?(@target.schema.items)
        Scorecard.new(figures, evaluation.details[:protocol], shared_items: shared)
      end

      # What to say in place of an evaluation.
      def lack_of_evaluation
        return "There are no ratings to test the lists on." if @target.definition.content_alone?

        "#{@objection || "It has not been evaluated yet"}. Run #{Command.new(@target, :evaluate)}"
      end

      # Why the build that serves has not tested itself, if it has not.
      def lack_of_backtest
        return if backtest.any?

        reason = Operations::TimeSummary.new(@build).why_untested
        ["The build that serves has not tested itself", *reason].join(": ")
      end

      def next_step
        "To look for better options, run #{Command.new(@target, :tune)}" unless verdicts.all?(&:good)
      end

      def plots
        earlier = @build ? @build.backtests : []
        Operations::TimeSummary::CASES.filter_map do |name, title|
          Plot.new(name, title, earlier) if earlier.any? { |figures| figures[name] }
        end
      end

      private

      def backtest = @build&.time&.fetch(:backtest, nil) || {}

      def figures = Fitting::Figures.load(evaluation.details[:result])

      def verdict(lead, figures)
        table = Fitting::EvaluationTable.new(figures)
        good = [figures.baseline, figures.trending].compact.all? { |other| table.beats?(other) }
        Verdict.new("#{lead}, #{table.standing.sub(/\A./, &:downcase)}", good)
      end

      def find_objection
        return "The last evaluation did not record which options it tried" if evaluation.definition.empty?

        changes = changed_options - [:build]
        return if changes.empty?

        subject = @build ? "the build that serves" : "the macro"
        "The last evaluation says nothing about #{subject}, since these options differ: #{changes.join(", ")}"
      end

      def changed_options
        fingerprint = @target.fingerprint
        @build ? fingerprint.changes_since(@build, evaluation.details) : fingerprint.changes_since(evaluation)
      end
    end
  end
end
