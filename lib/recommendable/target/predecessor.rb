# frozen_string_literal: true

module Recommendable
  class Target
    # Finds the build that serves a target after a deploy has edited its macro, until it has one of its own.
    class Predecessor
      def initialize(target)
        @target = target
        @definition = target.definition
      end

      # The store to read the lists of the users or of the items from, if there is any.
      def store_for(entity)
        renamed || (undivided if @target.tenancy.divides?(entity.model))
      end

      # The store of a recommender that had the same users and items, and that no model declares any more.
      def renamed
        others = @target.store.others(tenant: @target.store.tenant)
        unused = others.reject { |store| Definition::Registry.declared?(store.name) }
        unused.find { |store| same_records?(store.builds.active) }
      end

      private

      # The store from before tenant: was added. A read keeps only the tenant's own records from its lists.
      def undivided
        store = @target.for_tenant(nil).store
        build = store.builds.active
        store if build && build.definition[:tenant].nil?
      end

      def same_records?(build)
        return false unless build
        # Format 1 does not record its tables.
        if build.definition.empty?
          return build.recommender == "#{@definition.model.name}.#{@definition.association}"
        end

        build.definition[:tables] == @target.fingerprint.tables &&
          build.definition[:tenant] == @target.tenancy.column
      end
    end
  end
end
