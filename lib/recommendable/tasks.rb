# frozen_string_literal: true

module Recommendable
  # The rake tasks. Their arguments come from the environment.
  class Tasks
    def initialize(env, out = $stdout)
      @env = env
      @out = out
    end

    # The gem's own errors say what to do, and need no backtrace.
    def run(task)
      send(task)
    rescue Error => e
      abort e.message
    rescue Interrupt
      abort "\nInterrupted. The last good build is still serving."
    end

    private

    def recompute = Recompute.all(model, @env["RECOMMENDER"], tenant:, force:, reporter: Reporters.for(@out))

    def prepare
      reporter = Reporters.for(@out)
      Recompute.all(model, @env["RECOMMENDER"], tenant:, force:, reporter:, clean: false) do |target|
        Status.new(target).outdated? ? Recompute.new(target, reporter).run(force:) : @out.puts("#{target} is up to date")
      end
    end

    def status
      Target.each(recommenders, tenant) { @out.puts Status.new(_1) }
      Leftover.all.each { @out.puts _1 } unless model || @env["RECOMMENDER"]
    end

    def force = Check.one(:FORCE, @env.fetch("FORCE", "0"), %w[1 0 true false]).in?(%w[1 true])

    def evaluate = each_experiment("Evaluating") { |experiment, _| @out.puts experiment.evaluate }

    def tune
      each_experiment("Tuning") do |experiment, recommender|
        result = experiment.tune(**arguments(:budget)) do |changes, ndcg|
          @out.puts "  nDCG #{format("%.4f", ndcg)}  #{changes.empty? ? "as it is" : code(changes)}"
        end
        @out.puts "The time ran out first. Raise BUDGET to try the rest." unless result.complete
        @out.puts "", *advice(result, recommender)
      end
    end

    def export
      export = Export.new(Registry.one(model, @env["RECOMMENDER"]), @env.fetch("PART", "similar_items").to_sym, tenant)
      raise OptionError, "Pass either FILE=similar.csv or TABLE=name" unless @env.slice("FILE", "TABLE").one?

      count = @env["FILE"] ? Export::File.write(export, @env["FILE"]) : Export::Table.write(export, @env["TABLE"])
      @out.puts "Wrote #{count} rows to #{@env["FILE"] || @env["TABLE"]}"
    end

    def each_experiment(doing)
      options = arguments(*Evaluation::SCORING.keys, *Evaluation::SPLITTING.keys)
      Target.each(recommenders, tenant) do |target|
        @out.puts "#{doing} #{target}"
        yield Experiment.on_recommender(target.recommender, target.tenant, options), target.recommender
      rescue InputError => e
        # A tenant with too few ratings is no reason to stop.
        target.recommender.tenancy.column ? @out.puts("  #{e.message}") : raise
      end
    end

    def advice(result, recommender)
      return "Nothing did clearly better than the current options." if result.options.empty?

      gains = []
      gains << "That metric makes better similar-items lists." if result.options.key?(:metric)
      if result.ndcg > result.previous_ndcg
        gains << format("The nDCG of recommendations goes from %<previous_ndcg>.4f to %<ndcg>.4f.", result.to_h)
      end
      options = code(recommender.options.merge(result.options))
      macro = "acts_as_recommendable #{recommender.association.inspect}, #{options}"
      ["In #{recommender.model.name}, use:", "", "  #{macro}", "", *gains]
    end

    def code(options)
      options.map do |name, value|
        case value
        when Proc, Hash then "#{name}: (as it is)"
        when Arel::Nodes::SqlLiteral then "#{name}: Arel.sql(#{value.to_s.inspect})"
        else "#{name}: #{value.inspect}"
        end
      end.join(", ")
    end

    def arguments(*names)
      given = names.index_with { @env[_1.to_s.upcase] }.compact
      given.transform_values { Integer(_1, 10, exception: false) || Float(_1, exception: false) || _1.to_sym }
    end

    def model = @env["MODEL"]&.then { _1.safe_constantize or raise OptionError, "MODEL: there is no class #{_1}" }

    def recommenders = Registry.select(model, @env["RECOMMENDER"])

    def tenant = @env.fetch("TENANT", Tenancy::ALL)
  end
end
