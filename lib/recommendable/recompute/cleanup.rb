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
      def vanished_tenants(recommender)
        tenancy = recommender.tenancy
        labels = tenancy.select(Tenancy::ALL).map { |tenant| tenancy.label(tenant) }
        current, vanished = recommender.store(nil).siblings.partition { |store| labels.include?(store.tenant) }
        replaced, vanished = vanished.partition { |store| other_tenancy?(store, tenancy) }

        refuse_loss(recommender, vanished, current) unless @force
        vanished.each { |store| store.builds.clear }
        replaced.each { |store| retire(store) } if active_builds(current).size == labels.size
      end

      # Those of recommenders that were renamed or removed.
      def leftovers
        Leftover.all.each { |leftover| leftover.enter { retire(leftover.store) } }
      end

      private

      def other_tenancy?(store, tenancy)
        build = store.builds.active or return false
        build.definition.empty? ? store.tenant.empty? || tenancy.column.nil? : build.definition[:tenant] != tenancy.column
      end

      def refuse_loss(recommender, vanished, current)
        lost = active_builds(vanished)
        kept = active_builds(current)
        ratings = (lost + kept).sum(&:ratings)
        return if ratings < Guard::PROTECTED || (lost.size <= kept.size && 2 * lost.sum(&:ratings) <= ratings)

        raise LossError, "#{recommender.name} would lose #{lost.size} of its #{lost.size + kept.size} tenants, with " \
                         "#{Summary.number(lost.sum(&:ratings))} of #{Summary.number(ratings)} ratings. #{Guard::ADVICE}"
      end

      def active_builds(stores) = stores.filter_map { |store| store.write { store.builds.active } }

      # Other processes may still run code that reads the build, so it is marked first, and deleted by a later run.
      def retire(store)
        build = store.write { store.builds.active }
        if @force || build.nil? || build.unused_since&.before?(Time.now - ROLLOUT)
          store.builds.clear
        elsif build.unused_since.nil?
          store.builds.update({ token: build.token }, details: build.details.merge(unused_since: Time.now.to_i).to_json)
        end
      end
    end
  end
end
