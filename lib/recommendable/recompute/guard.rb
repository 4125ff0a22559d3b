# frozen_string_literal: true

module Recommendable
  class Recompute
    # Keeps a gutted table from replacing a good build.
    class Guard
      # Below this many ratings an app is still being tried out, and its rows come and go.
      PROTECTED = 1000
      # So many tenants speak for all.
      SAMPLED_TENANTS = 20
      ADVICE = "The last good build is still serving. If the loss is meant, pass FORCE=1 or force: true"

      def initialize(target, force:)
        @target = target
        @force = force
      end

      # Takes the counts of what has been read for a new build.
      def check(counts)
        build = serving_build unless @force
        return unless build

        unit = @target.definition.content_alone? ? :items : :ratings
        before = build.counts.fetch(unit, 0)
        now = counts.fetch(unit)
        return if 2 * now >= before
        return unless before >= PROTECTED || all_tenants_gutted?

        raise LossError, "#{@target} would go from #{Wording.number(before)} #{unit} " \
                         "to #{Wording.number(now)}#{skipped(counts)}. #{ADVICE}"
      end

      private

      def serving_build
        store = @target.store
        store.tables.write { store.builds.active || @target.predecessor.renamed&.builds&.active }
      end

      def skipped(counts)
        reasons = Store::Build.skip_reasons(counts)
        ", with rows skipped: #{reasons.join(", ")}" if reasons.any?
      end

      # One small tenant may well lose most of its ratings. When all do, the table has been damaged.
      def all_tenants_gutted?
        builds = @target.store.siblings.filter_map { |store| store.builds.active }
        return false if builds.sum(&:ratings) < PROTECTED

        sample = builds.each_slice(builds.size.fdiv(SAMPLED_TENANTS).ceil).map(&:first)
        before = sample.sum { |build| build.ratings + build.counts.fetch(:duplicates, 0) }
        now = sample.sum { |build| @target.for_tenant(build.tenant).source.count }
        2 * now < before
      end
    end
  end
end
