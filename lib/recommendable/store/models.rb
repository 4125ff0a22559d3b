# frozen_string_literal: true

module Recommendable
  class Store
    # The fitted models of a store's active build.
    class Models
      CLASSES = { recommendations: Native::Ranker, predictions: Native::Predictor }.freeze

      # A model with the build that it is from. +lists+ fetches those of its lists that a read needs.
      Served = Struct.new(:model, :build, :lists, keyword_init: true)

      def initialize(store)
        @store = store
      end

      # Yields what is Served, all from one build. Returns nil if there is none.
      def serve(part)
        @store.consistently do |token|
          model, build = ModelCache.fetch([@store.slot, part], token) { load(part, token) }
          next unless model

          lists = proc { |kind, owners| lists_of(kind, owners, token) }
          yield Served.new(model:, build:, lists:)
        end
      end

      private

      def load(part, token)
        build = @store.builds.active
        bytes = @store.lists.bytes(part, token:)
        [CLASSES.fetch(part).load(bytes), build] unless bytes.empty?
      end

      def lists_of(kind, owners, token)
        lists = @store.lists.fetch(kind, owners, token:)
        owners.map { |owner| lists[ListRows.key(owner)] }
      end
    end
  end
end
