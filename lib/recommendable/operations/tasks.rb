# frozen_string_literal: true

module Recommendable
  module Operations
    # The rake tasks. Their arguments come from the environment.
    class Tasks
      def initialize(env, out = $stdout)
        @env = env
        @out = out
      end

      # The gem's own errors say what to do, and need no backtrace.
      def run(task)
        if Definition::Registry.all.empty? && Target::Leftover.all.empty?
          raise Error, "No model calls acts_as_recommendable."
        end

        send(task)
      rescue Error => e
        abort e.message
      rescue Interrupt
        abort "\nInterrupted. The last good build is still serving."
      end

      private

      def recompute = recompute_run.recompute

      def prepare = recompute_run.prepare

      def status = @out.puts(StatusReport.all(model, name, tenant:))

      def evaluate
        each_experiment("Evaluating") { |experiment| @out.puts experiment.evaluate }
      end

      def tune
        each_experiment("Tuning") do |experiment, target|
          advice = TuningAdvice.new(target.definition)
          result = experiment.tune(**arguments(:tuning)) do |changes, ndcg|
            @out.puts advice.trial(changes, ndcg)
          end
          @out.puts advice.conclusion(result)
        end
      end

      def export
        export = chosen_export(Definition::Registry.one(model, name))
        file = @env["FILE"]
        table = @env["TABLE"]
        raise OptionError, "Pass either FILE=similar.csv or TABLE=name" unless [file, table].one?

        count = file ? CsvExport.new(export, file).write : TableExport.new(export, table).write
        @out.puts "Wrote #{Wording.count(count, "row")} to #{file || table}"
      end

      def chosen_export(definition)
        part = @env.fetch("PART", "similar_items").to_sym
        Options::Rule.check(:PART, part, [*Options::Parts::SIMILAR, :recommendations])
        return Export.new(definition, part, tenant:) unless part == :recommendations

        RecommendationsExport.new(definition, tenant:, **arguments(:output).slice(:limit))
      end

      def recompute_run
        force = Options::Rule.check(:FORCE, @env.fetch("FORCE", "0"), %w[1 0 true false]).in?(%w[1 true])
        reporter = @out.tty? ? TerminalReporter.new(@out) : LogReporter.new(@out)
        Recompute::Run.new(model, name, tenant:, force:, reporter:)
      end

      def each_experiment(doing)
        options = arguments(*Fitting::Experiment::PROTOCOL_GROUPS)
        Target.each(Definition::Registry.select(model, name), tenant:) do |target|
          @out.puts "#{doing} #{target}"
          yield TargetExperiment.new(target, options), target
        rescue InputError => e
          # A tenant with too few ratings is no reason to stop.
          raise unless target.tenancy.column

          @out.puts "  #{e.message}"
        end
      end

      # The options of some groups that the environment has, each under its name in capitals.
      def arguments(*groups)
        given = Options.names(*groups).index_with { |option| @env[option.to_s.upcase] }
        given.compact.transform_values do |text|
          Integer(text, 10, exception: false) || Float(text, exception: false) || text.to_sym
        end
      end

      def model
        class_name = @env["MODEL"]
        return unless class_name

        class_name.safe_constantize || raise(OptionError, "MODEL: there is no class #{class_name}")
      end

      def name = @env["RECOMMENDER"]

      def tenant = @env.fetch("TENANT", Target::ALL_TENANTS)
    end
  end
end
