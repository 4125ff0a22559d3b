# frozen_string_literal: true

module Recommendable
  # The rake tasks. Their arguments come from the environment.
  class Tasks
    def initialize(env, out = $stdout)
      @env = env
      @out = out
    end

    def recompute = politely { Recompute.all(recommenders, tenant:, reporter: Reporters.for(@out)) }

    def status = politely { @out.puts Status.all }

    private

    def recommenders
      model = @env["MODEL"]&.then { _1.safe_constantize or raise OptionError, "MODEL: there is no class #{_1}" }
      Registry.select(model, @env["RECOMMENDER"])
    end

    def tenant = @env.fetch("TENANT", Tenancy::ALL)

    # The gem's own errors say what to do, and need no backtrace.
    def politely
      yield
    rescue Error => e
      abort e.message
    rescue Interrupt
      abort "\nInterrupted. The last good build is still serving."
    end
  end
end
