# frozen_string_literal: true

module Recommendable
  # Finds the build that serves a recommender after a deploy has edited its macro, until it has one of its own.
  class Predecessor
    def initialize(recommender, store)
      @recommender = recommender
      @store = store
    end

    # The store for lists of one side, if there is any.
    def for(side) = renamed || (undivided if @recommender.tenancy.divides?(side.model))

    # That of a recommender of the same users and items, which no model declares any more.
    def renamed
      others = @store.others.reject { |store| Registry.declared?(store.name) }
      others.find { |store| same_records?(store.builds.active) }
    end

    private

    # The one from before tenant: was added. Reads keep only the tenant's own records of its lists.
    def undivided
      store = @recommender.store(nil)
      build = store.builds.active
      store if build && build.definition[:tenant].nil?
    end

    # Format 1 does not record its tables.
    def same_records?(build)
      return false unless build
      return build.recommender == "#{@recommender.model.name}.#{@recommender.association}" if build.definition.empty?

      build.definition.values_at(:tables, :tenant) == [@recommender.fingerprint.tables, @recommender.tenancy.column]
    end
  end
end
