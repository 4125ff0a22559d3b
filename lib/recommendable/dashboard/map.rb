# frozen_string_literal: true

module Recommendable
  module Dashboard
    # The leading items on a plane, near those whose similar lists are like their own. They are grouped by the
    # build's clusters, or if it has none, by clusters of just these.
    class Map
      ITEMS = 400
      COLORS = 10
      # The cells of the whole map, and of one page of a group.
      WHOLE = [40, 26].freeze
      CLOSE_UP = [10, 8].freeze
      LABEL_CELLS = 9
      # A group is named after its most typical member that still exists. This many members are tried.
      NEAREST = 10

      # +keys+ are those of all members, the most typical first. Only the largest groups have a +color+.
      Group = Struct.new(:number, :prototype, :keys, :color)
      Dot = Struct.new(:record, :column, :row, :group)

      delegate :description, to: :@leaders

      def initialize(target)
        @items = target.schema.items
        @lists = target.store.lists
        @explorer = Explorer.new(target)
        @stored = target.store.builds.active&.parts&.include?(:item_clusters)
        @leaders = Leaders.new(target, ITEMS)
        @layout = layout(@leaders.records.keys)
      end

      def stored? = @stored

      def size = @layout.keys.size

      # The groups that have an item on the map.
      def groups
        @groups ||= begin
          members = members(numbers.values.uniq.sort)
          records = @explorer.items(members.values.flat_map { |keys| keys.first(NEAREST) })
          largest = numbers.values.tally.min_by(COLORS) { |number, size| [-size, number] }.map(&:first).sort
          members.map do |number, keys|
            prototype = records.values_at(*keys.first(NEAREST)).compact.first
            prototype ||= @leaders.records[numbers.key(number)]
            Group.new(number + 1, prototype, keys, largest.index(number))
          end
        end
      end

      # Returns the dots of the items, and those at which the labels of the colored groups start.
      def draw
        grid = Grid.new(*WHOLE)
        labels = groups.select(&:color).map do |group|
          Dot.new(group.prototype, *grid.label(*middle(group), LABEL_CELLS), group)
        end
        by_number = groups.index_by { |group| group.number - 1 }
        dots = @layout.places.map do |key, place|
          Dot.new(@leaders.records[key], *grid.dot(*place), by_number[numbers[key]])
        end
        [dots, labels]
      end

      # A dot for each member on one page of a group. One that has no similar list has no cell.
      def close_up(group, pager)
        keys = pager.slice(group.keys)
        records = @explorer.items(keys).slice(*keys)
        places = layout(records.keys).places
        grid = Grid.new(*CLOSE_UP)
        records.map do |key, record|
          column, row = grid.dot(*places[key]) if places.key?(key)
          Dot.new(record, column, row, group)
        end
      end

      private

      def layout(keys)
        lists = @lists.fetch(:similar_items, keys).transform_keys { |key| @items.stored_key(key) }
        Layout.new(lists.slice(*keys))
      end

      def middle(group)
        places = @layout.places.select { |key, _place| numbers[key] == group.number - 1 }
        places.values.transpose.map { |axis| axis.sort[axis.size / 2] }
      end

      # Returns { key => the number of its cluster }
      def numbers
        @numbers ||= if stored?
                       lists = @lists.fetch(:item_clusters, @layout.keys)
                       lists.to_h { |key, list| [@items.stored_key(key), Native.unpack(list).dig(0, 0)] }
                     else
                       @layout.keys.index_with { |key| own_clusters.of(key).number }
                     end
      end

      # Returns { number => keys }
      def members(wanted)
        return {} if wanted.empty?
        return own_clusters.to_h { |cluster| [cluster.number, cluster.members] }.slice(*wanted) unless stored?

        lists = @lists.fetch(Store::ListRows.members(:item_clusters), wanted).transform_keys(&:to_i)
        lists.slice(*wanted).transform_values { |list| Relation::Ranking.unpack(list).keys }
      end

      def own_clusters = @own_clusters ||= @layout.clusters(Integer.sqrt(size / 2).clamp(1, COLORS))
    end
  end
end
