# frozen_string_literal: true

module Recommendable
  module Dashboard
    class Map
      # Places some items by their similar lists.
      class Layout
        FACTORS = 24

        # Takes { key => packed list }
        def initialize(lists)
          rows = lists.flat_map { |key, packed| rows(key, *Native.unpack(packed)) }
          @svd = Dataset.new(rows, range: -1..1).svd(factors: FACTORS, min_overlap: 1)
          @vectors = lists.keys.index_with { |key| @svd.item_vector(key) }.compact
        end

        def keys = @vectors.keys

        # Returns { key => [x, y] }, each from 0 to 1.
        def places = @places ||= keys.zip(Native.layout(@vectors.values)).to_h

        def clusters(count) = @svd.item_clusters(count)

        private

        # Neighbors stand in for users. An item is its own best neighbor, which ties it to those that list it.
        def rows(key, neighbors, scores) = [key, *neighbors].zip([key].cycle, [scores.first, *scores])
      end
    end
  end
end
