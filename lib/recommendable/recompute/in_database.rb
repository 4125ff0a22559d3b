# frozen_string_literal: true

module Recommendable
  class Recompute
    # The SQL engine: makes the parts of a build with no rating leaving the database.
    class InDatabase
      def initialize(source, output)
        @source = source
        @recommender = source.recommender
        @output = output
      end

      def make
        @source.for_everyone do
          @rated = Source::Rated.new(@source)
          totals = @output.phase(:count) { count }
          similar = neighbors(:similar_items) if wanted?(:similar_items)
          @output.model(:recommendations, ranker(totals, similar)) if wanted?(:recommendations)
          @output.lists(:similar_items, similar) if wanted?(:similar_items)
          @output.lists(:similar_users, neighbors(:similar_users)) if wanted?(:similar_users)
        end
      rescue Adapters::Oversized => e
        raise LimitError, "each statement of engine: :sql reads all ratings, and one was cut short (#{e.message}). " \
                          "Allow it more time, or use the native engine"
      end

      private

      def wanted?(part) = @recommender.parts.include?(part)

      def by_lists? = @recommender.settings[:algorithm] == :item_knn

      # Returns the items' totals.
      def count
        sides = { users: @recommender.users, items: @recommender.items }
        keys = Source::Reader.new(@source).fill(**sides) { nil }
        totals = sides.transform_values { Native::Totals.of_batch(keys, _1.name, *@rated.totals(_1)) }
        least = @recommender.settings[:min_overlap]
        @output.counted(@rated.counts)
        @output.note(scale: @rated.scale, health: totals.transform_values(&:spread))
        @output.note(too_few: totals.transform_values { |own| own.too_few(least) })
        totals[:items]
      end

      def neighbors(part, list: part)
        join = Source::SelfJoin.new(@source, @rated, @recommender.side(part), list)
        @output.note(searches: { part => { search: "exact", recall: 1.0 } })
        rows = @output.phase(part) { join.rows(&_1) }
        rows.to_lists(@recommender.settings[:min_score])
      ensure
        rows&.release
      end

      def ranker(totals, similar)
        if by_lists? && (similar.nil? || @recommender.options[:candidates].is_a?(Hash))
          similar = neighbors(:similar_items, list: :recommended_items)
        end
        @output.phase(:recommendations) do
          Native::Ranker.from_totals(totals, (similar if by_lists?), @rated.scale)
        end
      end
    end
  end
end
