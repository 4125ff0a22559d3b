# frozen_string_literal: true

module Recommendable
  class Source
    # The ratings as the SQL engine sees them: what a Reader would put in a dataset, as a statement that stays in the
    # database. Its columns are users, items and score.
    class Rated
      MERGES = { sum: "SUM", max: "MAX", mean: "AVG", latest: "AVG" }.freeze

      def initialize(source)
        source.require_joinable("engine: :sql")
        @source = source
        @query = source.queries.first
        @sides = { users: source.recommender.users, items: source.recommender.items }
        @adapter = Adapters.of(@query.model)
      end

      def counts
        @counts ||= begin
          rows, named, kept, scored = stages.map { count(_1.select("1").to_sql) }
          ratings = count("SELECT 1 FROM (#{select(stages.last)}) AS unmerged GROUP BY users, items")
          { **@sides.transform_values { @source.records(_1).distinct.count(_1.key) },
            ratings:, rows:, duplicates: scored - ratings, null_key: rows - named, no_score: kept - scored,
            orphaned: named - kept }
        end
      end

      # Merging takes a sort, so it is left out where no pair repeats.
      def to_sql
        return select(stages.last) if counts[:duplicates].zero?

        merged = "#{MERGES.fetch(@source.duplicates)}(score)"
        "SELECT users, items, #{merged} AS score FROM #{contenders} GROUP BY users, items"
      end

      # How the scores are read.
      def scale = @scale ||= Native::Scale.of_quantiles(quantiles(Native::Scale::QUANTILES), @source.recommender.settings)

      # The ratings that similar lists compare: as they are, or the likes with their weights for scores.
      def compared
        return to_sql unless @source.recommender.settings[:by_weight]

        "SELECT users, items, #{weights.steps("score")} AS score FROM (#{weighted}) AS weighted WHERE score > 0"
      end

      # Rows of a key, its number of ratings and the sum of their weights.
      def totals(side)
        fields = [side.field.at(Arel.sql("record")), Field.sql("ratings", :integer), Field.sql("total")]
        Batches.whole(@query.from(grouped(side)), fields)
      end

      # The most ratings that any one record has.
      def most(side) = (@most ||= {})[side] ||= values("SELECT MAX(ratings) FROM (#{grouped(side)}) AS totals").first

      # The scores at even steps from the least to the greatest.
      def quantiles(count)
        tiles = "SELECT score, NTILE(#{count}) OVER (ORDER BY score) AS tile FROM (#{to_sql}) AS rated"
        values("SELECT MIN(score) FROM (#{tiles}) AS tiles GROUP BY tile").map(&:to_f)
      end

      private

      def values(sql)
        @adapter.within_limits { Adapters.uncached(@query.model) { _1.select_values(sql, Store::LABEL) } }
      end

      def weights = Weights.new(scale, @adapter)

      def weighted = "SELECT users, items, #{weights.weight("score")} AS score FROM (#{to_sql}) AS unweighted"

      def grouped(side)
        "SELECT #{side.name} AS record, COUNT(*) AS ratings, SUM(score) AS total FROM (#{weighted}) AS rated GROUP BY 1"
      end

      # All rows, and those left by each reason to skip one.
      def stages
        conditions = [
          keyed.map { |field, _| field.node.not_eq(nil) }.inject(:and),
          keyed.map { |field, side| field.among(side, @source.records(side)) }.inject(:and),
          Arel.sql(@adapter.finite(score))
        ]
        conditions.inject([@query.relation]) { |all, condition| all << all.last.where(condition) }
      end

      def keyed = [@query.user, @query.item].zip(@sides.values)

      def score = @query.columns.score&.then { @adapter.number(_1) } || @adapter.double("1")

      def select(rows, *more)
        keys = keyed.map { |field, side| "#{@adapter.compile(field.as_key(side))} AS #{side.name}" }
        rows.select(Arel.sql([*keys, "#{score} AS score", *more].join(", "))).to_sql
      end

      def contenders
        recency = @query.recency if @source.duplicates == :latest
        return "(#{select(stages.last)}) AS contenders" unless recency

        numbered = select(stages.last, "#{@adapter.compile(recency.node)} AS recency")
        "(SELECT numbered.*, MAX(recency) OVER (PARTITION BY users, items) AS latest FROM (#{numbered}) AS numbered) " \
          "AS contenders WHERE recency = latest"
      end

      def count(sql) = values("SELECT COUNT(*) FROM (#{sql}) AS counted").first
    end
  end
end
