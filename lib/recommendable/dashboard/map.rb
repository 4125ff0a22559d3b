# frozen_string_literal: true

module Recommendable
  module Dashboard
    # The leading items on a plane, near those whose similar lists are like their own. They are colored by the build's
    # clusters, or if it has none, by clusters of just these.
    class Map
      ITEMS = 400
      COLORS = 10
      FACTORS = 24

      Point = Struct.new(:record, :x, :y, :cluster)

      attr_reader :points

      def initialize(target)
        @target = target
        @recommender = target.recommender
        @side = @recommender.items
        @lists = target.store.lists
        @stored = target.store.builds.active&.parts&.include?(:item_clusters)
        @records = records
        @points = place(@lists.fetch(:similar_items, @records.keys))
      end

      # { number => prototype }, for the clusters that get a color.
      def prototypes
        @prototypes ||= begin
          numbers = points.filter_map(&:cluster).tally.min_by(COLORS) { |number, size| [-size, number] }.map(&:first)
          members(numbers.sort).transform_values { |keys| load(keys).values_at(*keys).compact.first }.compact
        end
      end

      def stored? = @stored

      private

      def records
        found = Explorer.new(@target).leading(ITEMS).index_by { @side.key_of(_1) }
        return found if found.any?

        keys = @lists.page(:similar_items, token: nil, limit: ITEMS).keys.map { @side.stored_key(_1) }
        load(keys)
      end

      def load(keys) = @side.load(@target.source.records(@side), keys)

      # { number => the keys nearest the centre }
      def members(numbers)
        return @clusters.to_h { [_1.number, _1.members.first(1)] }.slice(*numbers) unless stored?

        lists = @lists.fetch(Store::Lists.members(:item_clusters), numbers).transform_keys(&:to_i).slice(*numbers)
        lists.transform_values { Ranking.unpack(_1, @side, :similar_score).head.keys }
      end

      def place(lists)
        svd = Dataset.new(rows(lists), range: -1..1).svd(factors: FACTORS, min_overlap: 1)
        vectors = @records.keys.index_with { svd.item_vector(_1) }.compact
        @clusters = svd.item_clusters(Integer.sqrt(vectors.size / 2).clamp(1, COLORS)) unless stored?
        numbers = cluster_numbers(vectors.keys)
        vectors.keys.zip(Native.layout(vectors.values)).map { |key, at| Point.new(@records[key], *at, numbers[key]) }
      end

      # Neighbors stand in for users. An item is its own best neighbor, which ties it to those that list it.
      def rows(lists)
        lists.flat_map do |stored, packed|
          key = @side.stored_key(stored)
          neighbors, scores = Native.unpack(packed)
          [key, *neighbors].zip([key].cycle, [scores.first, *scores])
        end
      end

      def cluster_numbers(keys)
        return keys.index_with { @clusters.of(_1).number } unless stored?

        @lists.fetch(:item_clusters, keys).to_h { |key, list| [@side.stored_key(key), Native.unpack(list).dig(0, 0)] }
      end
    end
  end
end
