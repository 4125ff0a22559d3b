# frozen_string_literal: true

module Recommendable
  class Recompute
    # The SQL engine: makes the parts of a build with no rating leaving the database.
    class InDatabase
      def initialize(source, output)
        @source = source
        @schema = source.schema
        @parts = source.definition.parts
        @output = output
      end

      def make_all
        @source.for_everyone do
          @ratings = SqlEngine::Ratings.new(@source)
          totals = @output.phase(:count) { describe_ratings }
          similar = neighbors(@schema.items, :similar_items) if @parts.include?(:similar_items)

          make_ranker(totals, similar) if @parts.include?(:recommendations)
          @output.add_lists(:similar_items, similar) if similar
          make_similar_users if @parts.include?(:similar_users)
        end
      rescue Database::Oversized => e
        raise LimitError, "each statement of engine: :sql reads all ratings, and one was cut short " \
                          "(#{e.message}). Allow it more time, or use the native engine"
      end

      private

      # Returns the items' totals.
      def describe_ratings
        @output.counted(@ratings.counts)
        entities = @schema.entities.index_by(&:side)
        keys = Source::Reader.new(@source).fill(**entities) { nil }
        totals = entities.transform_values do |entity|
          Native::Totals.of_batch(keys, entity.side, *@ratings.totals(entity))
        end

        too_few = totals.transform_values { |own| own.too_few(@source.settings.min_overlap) }
        @output.note(scale: @ratings.scale, health: totals.transform_values(&:spread), too_few:)
        totals[:items]
      end

      def make_similar_users = @output.add_lists(:similar_users, neighbors(@schema.users, :similar_users))

      def make_ranker(totals, similar)
        lists = lists_to_recommend_by(similar) if @source.settings.algorithm == :item_knn
        ranker = @output.phase(:recommendations) { Native::Ranker.from_totals(totals, lists, @ratings.scale) }
        @output.add_model(:recommendations, ranker)
      end

      def lists_to_recommend_by(similar)
        return similar if similar && @schema.candidates.same?(:similar_items, :recommended_items)

        neighbors(@schema.items, :recommended_items)
      end

      def neighbors(entity, list)
        part = entity.similar_part
        @output.note(searches: { part => { search: "exact", recall: 1.0 } }) if list == part
        join = SqlEngine::SelfJoin.new(@source, @ratings, entity, list)
        @output.phase(part) { |progress| join.lists(&progress) }
      end
    end
  end
end
