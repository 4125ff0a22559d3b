# frozen_string_literal: true

module Recommendable
  # Where one target stands: the build that serves, one that is running, and the last one if it failed.
  class Status
    def self.all = Target.each(Registry.all, Tenancy::ALL).map { new(_1) }

    attr_reader :target, :active, :running, :failed

    def initialize(target)
      @target = target
      builds = target.store.builds.all
      @active, @running, @failed = %i[active? running? failed?].map { builds.find(&_1) }
    end

    def to_s = [target, *[*serving, *underway, *failure].map { "  #{_1}" }].join("\n")

    private

    def serving
      return "never built. Run bin/rails recommendable:recompute" unless active

      ["built #{time(active.finished_at)}", *Summary.new(active).lines]
    end

    def underway
      return unless running

      where = "process #{running.details[:pid]} on #{running.details[:host]}"
      return "a recompute by #{where} died; the next one cleans up" if Store::Lease.abandoned?(running)

      done = ": #{running.details[:phase]}, #{(running.details[:fraction] * 100).floor}%" if running.details[:phase]
      "being recomputed by #{where} since #{time(running.started_at)}#{done}"
    end

    def failure = failed && "the last recompute failed, #{time(failed.finished_at)}: #{failed.error}"

    def time(time) = time.utc.strftime("%F %T UTC")
  end
end
