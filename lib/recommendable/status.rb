# frozen_string_literal: true

module Recommendable
  # Where one target stands: the build that serves, one that is running, and the last one if it failed.
  class Status
    def self.all = Target.each(Registry.all, Tenancy::ALL).map { new(_1) } + Leftover.all

    attr_reader :target, :active, :running, :failed

    def initialize(target)
      @target = target
      builds = target.store.builds.all
      @active, @running, @failed = %i[active? running? failed?].map { builds.find(&_1) }
    end

    def to_s = [target, *[*serving, *change, *underway, *failure].map { "  #{_1}" }].join("\n")

    # Whether a recompute would make the build anew by other rules, or for the first time.
    def outdated? = active.nil? || changes.any? || active.format_version < Native::FORMAT_VERSION

    def change
      return unless active && changes.any?

      "options changed since this build: #{changes.join(", ")}. It serves until bin/rails recommendable:prepare"
    end

    def underway
      return unless running

      return silence if Store::Lease.abandoned?(running)

      "being recomputed by #{running.maker} since #{time(running.started_at)}#{progress}"
    end

    def failure = failed && "the last recompute failed, #{time(failed.finished_at)}: #{failed.error}"

    private

    def serving
      return never_built unless active

      ["built #{time(active.finished_at)}", *Summary.new(active).lines, *Health.new(active).findings]
    end

    def changes = @changes ||= target.enter { target.recommender.fingerprint.changes_since(active) }

    def never_built
      earlier = target.enter { Predecessor.new(target.recommender, target.store).for(target.recommender.items) }
      return "never built. Run bin/rails recommendable:recompute" unless earlier

      "options changed since the build of #{earlier}. That serves until bin/rails recommendable:prepare"
    end

    def silence
      return "a recompute by #{running.maker} died; the next one cleans up" if running.tasks.empty?

      "a recompute has stalled, with no word from its jobs since #{time(running.updated_at)}#{progress}. " \
        "If they are lost, bin/rails recommendable:recompute replaces it"
    end

    def progress
      phase, fraction = running.details.values_at(:phase, :fraction)
      return phase && ": #{phase}, #{(fraction * 100).floor}%" if running.tasks.empty?

      done, open = running.tasks.partition { _1[:done] }
      errors = open.select { _1[:error] }.map { ", and #{_1[:parts].join(", ")} raised #{_1[:error]}" }.uniq
      ": #{done.size} of #{running.tasks.size} done#{errors.join}"
    end

    def time(time) = time.utc.strftime("%F %T UTC")
  end
end
