# frozen_string_literal: true

module Recommendable
  class Store
    # The fitted models of a store's active build.
    class Models
      CLASSES = { recommendations: Native::Ranker, predictions: Native::Predictor }.freeze
      CACHE = ModelCache.new
      LISTS = ListCache.new

      # A model with the build that it is from. +lists+ fetches those of its lists that a read needs.
      Served = Struct.new(:model, :build, :lists, keyword_init: true)

      def initialize(store)
        @store = store
      end

      # Yields what is Served, all from one build. Returns nil if there is none. The model may be freed after
      # the block, but what was scored with it stays usable.
      def serve(part)
        slot = ModelCache::Slot.new(recommender: @store.name, part:, store: @store.slot)
        @store.consistently do |token|
          CACHE.with(slot, token, role: @store.role, loader: self) do |entry|
            lists = proc { |kind, owners| lists_of(slot, kind, owners, token) }
            yield Served.new(model: entry.model, build: entry.build, lists:) if entry.model
          end
        end
      end

      # These two are what the cache loads.

      def build(token)
        build = @store.builds.active
        return build if build&.token == token

        raise ListRows::Replaced, "#{@store} was rebuilt while it was being read"
      end

      def model(part, token)
        @store.lists.with_chunks(part, token:) { |chunks| CLASSES.fetch(part).load(chunks) }
      end

      private

      def lists_of(slot, kind, owners, token)
        LISTS.fetch([slot.store, kind], token, owners) do |missing|
          lists = @store.lists.fetch(kind, missing, token:)
          missing.map { |owner| lists[ListRows.key(owner)] }
        end
      end
    end
  end
end
