# frozen_string_literal: true

module Recommendable
  module Dashboard
    # The items that lead a target's catalogue, and by what measure.
    class Leaders
      # Counting all ratings would take too long for a page.
      SAMPLE = 100_000

      MEASURES = {
        popular: "the most popular items",
        rated: "the items rated most often in up to #{Wording.number(SAMPLE)} of the latest ratings",
        listed: "the first items by id, since no ratings say which lead"
      }.freeze

      # +records+ is { key => item }, the best first.
      attr_reader :records, :description

      def initialize(target, count)
        @count = count
        @items = target.schema.items
        @explorer = Explorer.new(target)

        # The first measure that finds any items is the one that counts.
        MEASURES.each do |measure, description|
          @description = description
          @records = send(measure)
          break if records.any?
        end
      end

      private

      def popular
        @explorer.for_everyone(:popular_items, @count).keys.index_by { |item| @items.key_of(item) }
      rescue OptionError
        # Its candidates: has no answer for a visitor.
        {}
      end

      def rated
        counts = @explorer.rows.flat_map { |rows| most_rated(rows) }
        totals = counts.group_by(&:first).transform_values { |pairs| pairs.sum(&:last) }
        keys = totals.sort_by { |key, total| [-total, key] }.map(&:first)
        @explorer.items(keys).slice(*keys).first(@count).to_h
      end

      def listed
        first = @explorer.records(@items).order(@items.attribute).limit(@count)
        first.index_by { |item| @items.key_of(item) }
      end

      # Returns pairs of a key and a count. The serial key has an index, where the time may have none.
      def most_rated(rows)
        all = rows.relation.where(rows.item.node.not_eq(nil))
        sample = rows.derive(all.order(rows.order&.node&.desc).limit(SAMPLE), [rows.item])
        item = Database::Expression.derived([rows.item]).first

        best = sample.group(item.node).order(Arel.star.count.desc, item.node).limit(2 * @count)
        @explorer.pluck(best, item, Arel.star.count).select(&:first)
      end
    end
  end
end
