# frozen_string_literal: true

module Recommendable
  module SqlEngine
    # What a Source::Reader would put in a dataset, as statements that stay in the database. Their columns
    # are users, items and score.
    class Ratings
      MERGES = { sum: "SUM", max: "MAX", mean: "AVG", latest: "AVG" }.freeze

      def initialize(source)
        source.schema.require_joinable("engine: :sql")
        @source = source
        @rows = source.signals.first
        @users = source.schema.users
        @items = source.schema.items
        @adapter = Database.adapter_of(@rows.model)
        @most = {}
      end

      def counts = @counts ||= count_everything

      # How the scores are read.
      def scale = @scale ||= Native::Scale.of_quantiles(quantiles, @source.settings.to_native)

      # The ratings that similar lists compare: as they are, or the likes with their weights for scores.
      def compared
        return merged unless @source.settings.by_weight?

        steps = weights.steps("score")
        "SELECT users, items, #{steps} AS score FROM (#{weighted}) AS weighted WHERE score > 0"
      end

      # A batch of each record's key, its number of ratings and the sum of their weights.
      def totals(entity)
        expressions = [
          entity.expression(Arel.sql("record")),
          Database::Expression.sql("ratings", :integer),
          Database::Expression.sql("total")
        ]
        Database::Batches.whole(@rows.from(grouped(entity)), expressions)
      end

      # The most ratings that any one record has.
      def most(entity)
        @most[entity.side] ||= values("SELECT MAX(ratings) FROM (#{grouped(entity)}) AS totals").first
      end

      private

      def count_everything
        rows, named, known, scored = [@rows.relation, with_keys, with_records, usable].map do |relation|
          count(relation.select("1").to_sql)
        end
        ratings = count("SELECT 1 FROM (#{unmerged}) AS unmerged GROUP BY users, items")
        users, items = [@users, @items].map do |entity|
          @source.records(entity.model).distinct.count(entity.key)
        end

        skipped = { null_key: rows - named, no_score: known - scored, orphaned: named - known }
        { users:, items:, ratings:, rows:, duplicates: scored - ratings, **skipped }
      end

      def with_keys = @rows.relation.where(@rows.user.node.not_eq(nil)).where(@rows.item.node.not_eq(nil))

      def with_records = @source.without_orphans(with_keys, @rows)

      def usable = with_records.where(Arel.sql(@adapter.finite(score)))

      def score = @rows.score ? @adapter.number(@rows.score) : @adapter.double("1")

      def unmerged(*more_columns)
        user = @adapter.compile(@users.as_key(@rows.user))
        item = @adapter.compile(@items.as_key(@rows.item))
        columns = ["#{user} AS users", "#{item} AS items", "#{score} AS score", *more_columns]
        usable.select(Arel.sql(columns.join(", "))).to_sql
      end

      # Merging takes a sort, so it is left out where no pair repeats.
      def merged
        return unmerged if counts[:duplicates].zero?

        merge = MERGES.fetch(@source.duplicates)
        "SELECT users, items, #{merge}(score) AS score FROM #{contenders} GROUP BY users, items"
      end

      # The rows that have a say in their pair's score.
      def contenders
        recency = @rows.recency if @source.duplicates == :latest
        return "(#{unmerged}) AS contenders" unless recency

        numbered = unmerged("#{@adapter.compile(recency.node)} AS recency")
        latest = "MAX(recency) OVER (PARTITION BY users, items) AS latest"
        "(SELECT numbered.*, #{latest} FROM (#{numbered}) AS numbered) AS contenders WHERE recency = latest"
      end

      def weights = Weights.new(scale, @adapter)

      def weighted = "SELECT users, items, #{weights.weight("score")} AS score FROM (#{merged}) AS unweighted"

      def grouped(entity)
        "SELECT #{entity.side} AS record, COUNT(*) AS ratings, SUM(score) AS total " \
          "FROM (#{weighted}) AS rated GROUP BY 1"
      end

      # The scores at even steps from the least to the greatest.
      def quantiles
        tile = "NTILE(#{Native::Scale::QUANTILES}) OVER (ORDER BY score)"
        tiles = "SELECT score, #{tile} AS tile FROM (#{merged}) AS rated"
        values("SELECT MIN(score) FROM (#{tiles}) AS tiles GROUP BY tile").map(&:to_f)
      end

      def count(sql) = values("SELECT COUNT(*) FROM (#{sql}) AS counted").first

      def values(sql)
        @adapter.within_limits do
          Database.uncached(@rows.model) do |connection|
            connection.select_values(sql, Database::Adapter::LABEL)
          end
        end
      end
    end
  end
end
