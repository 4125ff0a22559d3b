# frozen_string_literal: true

module Recommendable
  module Dashboard
    # The leading items on a plane, near those whose similar lists are like their own. They are colored by
    # the build's clusters, or if it has none, by clusters of just these.
    class Map
      ITEMS = 400
      COLORS = 10
      FACTORS = 24
      # The room that a label needs, as shares of the map.
      LABEL_WIDTH = 0.3
      LABEL_HEIGHT = 0.045

      Point = Struct.new(:record, :x, :y, :cluster)

      attr_reader :points

      def initialize(target)
        @target = target
        @items = target.schema.items
        @lists = target.store.lists
        @stored = target.store.builds.active&.parts&.include?(:item_clusters)
        @records = leading_records
        @points = place(@lists.fetch(:similar_items, @records.keys))
      end

      # Returns { number => prototype } for the clusters that get a color.
      def prototypes
        @prototypes ||= begin
          sizes = points.filter_map(&:cluster).tally
          largest = sizes.min_by(COLORS) { |number, size| [-size, number] }.map(&:first)
          members(largest.sort).transform_values { |keys| load(keys).values_at(*keys).compact.first }.compact
        end
      end

      # Where each cluster's label goes: at its middle point, or lower if another is there.
      def labels
        middles = prototypes.keys.map { |number| middle(number) }
        middles.sort_by(&:y).each_with_object([]) do |label, placed|
          above = placed.select { |other| (other.x - label.x).abs < LABEL_WIDTH }
          label.y = [label.y, *above.map { |other| other.y + LABEL_HEIGHT }].max
          placed << label
        end
      end

      def stored? = @stored

      private

      def leading_records
        found = Explorer.new(@target).leading_items(ITEMS)
        return found.index_by { |record| @items.key_of(record) } if found.any?

        load(@lists.page(:similar_items, limit: ITEMS).keys.map { |key| @items.stored_key(key) })
      end

      def load(keys) = @items.load(@target.source.records(@items.model), keys)

      def middle(number)
        own = points.select { |point| point.cluster == number }
        x, y = %i[x y].map { |axis| own.map(&axis).sort[own.size / 2] }
        Point.new(prototypes[number], x, y, number)
      end

      # Returns { number => the keys nearest the center }
      def members(numbers)
        unless stored?
          return @clusters.to_h { |cluster| [cluster.number, cluster.members.first(1)] }.slice(*numbers)
        end

        lists = @lists.fetch(Store::ListRows.members(:item_clusters), numbers).transform_keys(&:to_i)
        lists.slice(*numbers).transform_values do |list|
          Relation::Ranking.unpack(list).keys.first(Reads::Tastes::NEAREST)
        end
      end

      def place(lists)
        svd = Dataset.new(rows(lists), range: -1..1).svd(factors: FACTORS, min_overlap: 1)
        vectors = @records.keys.index_with { |key| svd.item_vector(key) }.compact
        @clusters = svd.item_clusters(Integer.sqrt(vectors.size / 2).clamp(1, COLORS)) unless stored?

        numbers = cluster_numbers(vectors.keys)
        vectors.keys.zip(Native.layout(vectors.values)).map do |key, (x, y)|
          Point.new(@records[key], x, y, numbers[key])
        end
      end

      # Neighbors stand in for users. An item is its own best neighbor, which ties it to those that list it.
      def rows(lists)
        lists.flat_map do |stored_key, packed|
          key = @items.stored_key(stored_key)
          neighbors, scores = Native.unpack(packed)
          [key, *neighbors].zip([key].cycle, [scores.first, *scores])
        end
      end

      def cluster_numbers(keys)
        return keys.index_with { |key| @clusters.of(key).number } unless stored?

        @lists.fetch(:item_clusters, keys).to_h do |key, list|
          [@items.stored_key(key), Native.unpack(list).dig(0, 0)]
        end
      end
    end
  end
end
