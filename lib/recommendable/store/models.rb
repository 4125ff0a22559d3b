# frozen_string_literal: true

module Recommendable
  class Store
    # The fitted models of the active build. Each process keeps the ones that it uses, under the build's random token:
    # an id could come back after a rollback.
    class Models
      CLASSES = { recommendations: Native::Ranker, predictions: Native::Predictor }.freeze
      MAX_CACHED = 200

      @cache = {}
      @lock = Mutex.new

      class << self
        # A slot holds one model, so a new build's replaces the old. The least recently used slot goes first.
        def cached(slot, token)
          entry = @lock.synchronize { @cache.delete(slot) }
          entry = [token, yield] unless entry&.first == token
          @lock.synchronize do
            @cache[slot] = entry
            @cache.shift if @cache.size > MAX_CACHED
          end
          entry.last
        end

        def shelf(number) = :"shelf_#{number}"
      end

      def initialize(store)
        @store = store
      end

      # Yields the model, a proc that fetches its lists, and their build. Returns nil if there is none.
      def serve(part)
        @store.consistently do |token|
          model, build = self.class.cached([@store.slot, part], token) { load(part, token) }
          yield model, proc { |number, owners| shelf(number, owners, token) }, build if model
        end
      end

      private

      def load(part, token)
        build = @store.builds.active
        chunks = @store.lists.page(part, token:).values
        [CLASSES.fetch(part).load(chunks.join), build] if chunks.any?
      end

      def shelf(number, owners, token)
        @store.lists.fetch(self.class.shelf(number), owners, token:).values_at(*owners.map { Lists.key(_1) })
      end
    end
  end
end
