# frozen_string_literal: true

module Recommendable
  module Operations
    # Where one target stands: the build that serves, one that is running, and the last one if it failed.
    class StatusReport
      # A recommender that is misdeclared has no targets to report on.
      Misdeclared = Struct.new(:name, :error) do
        def active = nil

        def to_s = "#{name}\n  #{error.message}"
      end

      # With no +model+ or +name+, it includes the leftovers of recommenders that are gone.
      def self.all(model = nil, name = nil, tenant: Target::ALL_TENANTS)
        reports = []
        on_error = lambda do |subject, error|
          raise error unless error.is_a?(OptionError)

          reports << Misdeclared.new(subject, error)
        end
        definitions = Definition::Registry.select(model, name)
        Target.each(definitions, tenant:, on_error:) { |target| reports << new(target) }
        model || name ? reports : reports + Target::Leftover.all
      end

      attr_reader :target, :active, :running, :failed

      def initialize(target)
        @target = target
        builds = target.store.builds.all
        @active = builds.find(&:active?)
        @running = builds.find(&:running?)
        @failed = builds.find(&:failed?)
      end

      def to_s
        lines = [*serving, *change, *underway, *failure]
        [target, *lines.map { |line| "  #{line}" }].join("\n")
      end

      # The build that serves, with only the tenant's own figures.
      def shown_build = active && OwnFigures.new(target).of(active)

      # What a deploy has changed since the build that serves.
      def change
        target.enter { active ? changed_options : changed_identity }
      rescue OptionError => e
        e.message
      end

      def underway
        return unless running
        return silence if Store::Lease.abandoned?(running)

        "being recomputed by #{running.maker} since #{time(running.started_at)}#{progress}"
      end

      def failure
        "the last recompute failed, #{time(failed.finished_at)}: #{failed.error}" if failed
      end

      private

      def serving
        return "never built. Run bin/rails recommendable:recompute" unless active

        build = shown_build
        details = BuildSummary.new(build).lines + DataDiagnosis.new(build).findings
        ["built #{time(active.finished_at)}", *details]
      end

      def changed_options
        changes = target.fingerprint.changes_since(active)
        return if changes.empty?

        "options changed since this build: #{changes.join(", ")}. " \
          "It serves until bin/rails recommendable:prepare"
      end

      def changed_identity
        earlier = target.predecessor.store_for(target.schema.items)
        "options changed since the build of #{earlier}, which serves meanwhile" if earlier
      end

      def silence
        return "a recompute by #{running.maker} died; the next one cleans up" if running.tasks.empty?

        "a recompute has stalled, with no word from its jobs since #{time(running.updated_at)}#{progress}. " \
          "If they are lost, bin/rails recommendable:recompute replaces it"
      end

      def progress
        return task_progress if running.tasks.any?

        phase, fraction = running.details.values_at(:phase, :fraction)
        ": #{phase}, #{(fraction * 100).floor}%" if phase
      end

      def task_progress
        done, open = running.tasks.partition { |task| task[:done] }
        failing = open.select { |task| task[:error] }
        errors = failing.map { |task| ", and #{task[:parts].join(", ")} raised #{task[:error]}" }
        ": #{done.size} of #{running.tasks.size} done#{errors.uniq.join}"
      end

      def time(time) = time.utc.strftime("%F %T UTC")
    end
  end
end
