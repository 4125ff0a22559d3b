# frozen_string_literal: true

module Recommendable
  class Recompute
    # Deletes the builds that nothing will read again.
    class Cleanup
      # Seconds for which both the old code and the new may be running, during a deploy.
      ROLLOUT = 3600

      def initialize(force:)
        @force = force
      end

      # Those of tenants that have no records any more, and those made before tenant: was changed.
      def vanished_tenants(definition)
        target = Target.new(definition, nil)
        tenancy = target.tenancy
        labels = tenancy.select(Target::ALL_TENANTS).to_set { |tenant| tenancy.label(tenant) }
        current, others = target.store.siblings.partition { |store| labels.include?(store.tenant) }
        return if others.empty?

        replaced, vanished = others.partition { |store| other_tenancy?(store, tenancy) }
        kept = active_builds(current)
        refuse_loss(definition, lost: active_builds(vanished), kept:) unless @force
        vanished.each { |store| store.builds.clear }
        replaced.each { |store| retire(store) } if kept.size == labels.size
      end

      # Those of recommenders that were renamed or removed.
      def leftovers
        Target::Leftover.all.each do |leftover|
          leftover.enter { retire(leftover.store) }
        end
      end

      private

      def other_tenancy?(store, tenancy)
        build = active_builds([store]).first
        return false unless build
        # Format 1 does not record the column.
        return store.tenant.empty? || tenancy.column.nil? if build.definition.empty?

        build.definition[:tenant] != tenancy.column
      end

      def refuse_loss(definition, lost:, kept:)
        lost_ratings = lost.sum(&:ratings)
        ratings = lost_ratings + kept.sum(&:ratings)
        return if ratings < Guard::PROTECTED
        return if lost.size <= kept.size && 2 * lost_ratings <= ratings

        tenants = lost.size + kept.size
        raise LossError, "#{definition.name} would lose #{lost.size} of its #{tenants} tenants, " \
                         "with #{Wording.number(lost_ratings)} of #{Wording.number(ratings)} ratings. " \
                         "#{Guard::ADVICE}"
      end

      def active_builds(stores) = stores.filter_map { |store| store.builds.latest.find(&:active?) }

      # Other processes may still run code that reads the build, so it is marked first, and deleted by a
      # later run.
      def retire(store)
        build = active_builds([store]).first
        if @force || build.nil? || build.unused_since&.before?(Time.now - ROLLOUT)
          store.builds.clear
        elsif build.unused_since.nil?
          store.builds.mark_unused(build)
        end
      end
    end
  end
end
