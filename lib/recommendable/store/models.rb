# frozen_string_literal: true

module Recommendable
  class Store
    # The fitted models of the active build. Each process keeps the ones that it uses, under the build's random token:
    # an id could come back after a rollback.
    class Models
      CLASSES = { recommendations: Native::Ranker, predictions: Native::Predictor }.freeze
      # A model is stored in rows of this size, to stay under any packet limit.
      CHUNK_BYTES = 1_000_000
      MAX_CACHED = 200
      ATTEMPTS = 5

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

        # Rows for the lists table.
        def chunks(model)
          bytes = model.dump
          (0...bytes.bytesize).step(CHUNK_BYTES).with_index.map do |start, number|
            [format("%08d", number).b, bytes.byteslice(start, CHUNK_BYTES)]
          end
        end

        def shelf(number) = :"shelf_#{number}"
      end

      def initialize(store)
        @store = store
      end

      # Yields the model and a proc that fetches its lists, all from one build. Returns nil if there is none.
      def serve(part)
        attempts = 0
        begin
          token = @store.builds.active_token or return
          model = self.class.cached([@store.slot, part], token) { load(part, token) } or return
          yield model, proc { |number, owners| shelf(number, owners, token) }
        rescue Lists::Replaced
          (attempts += 1) < ATTEMPTS ? retry : raise
        end
      end

      private

      def load(part, token)
        chunks = @store.lists.page(part, token:).values
        CLASSES.fetch(part).load(chunks.join) if chunks.any?
      end

      def shelf(number, owners, token)
        @store.lists.fetch(self.class.shelf(number), owners, token:).values_at(*owners.map { Lists.key(_1) })
      end
    end
  end
end
