# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What one target's builds say about it. It is read at once, outside the app's current tenant, as a
    # recompute would read it.
    class Standing
      # +build+ is the one that serves, with only the tenant's own figures.
      attr_reader :target, :build, :health, :quality

      # A list of many targets does not +load_model+, which would push others out of the cache.
      def initialize(target, load_model: true)
        status = Operations::StatusReport.new(target)
        @target = target
        @build = status.shown_build
        @health = Health.new(status, damage: (damage if load_model))
        @quality = Quality.new(target, build)
      end

      # Why a part can show nothing for any record, if that is so.
      def lack_of(part)
        return "The build: option leaves out #{part}." if target.definition.parts.exclude?(part)
        return health.waiting unless build
        return if build.parts.include?(part)

        "The build that serves has no #{part}. Run #{Command.new(target, :prepare)}"
      end

      private

      def damage
        target.store.models.serve(:recommendations) { nil }
      rescue FormatError => e
        e.message
      end
    end
  end
end
