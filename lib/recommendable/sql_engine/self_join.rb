# frozen_string_literal: true

module Recommendable
  module SqlEngine
    # Neighbors that the database finds by itself, for a slice of the records at a time. Only finished lists
    # leave it.
    class SelfJoin
      # Each slice adds up the totals anew, so there are few, unless they would be too large.
      SLICES = 16
      FEWEST_RECORDS = 50
      # A slice may return so many times the usual batch of rows.
      BATCHES_A_SLICE = 5

      # +list+ says which rule of candidates: applies.
      def initialize(source, ratings, entity, list)
        @source = source
        @ratings = ratings
        @entity = entity
        @list = list
        @raters = entity.side == :items ? :users : :items
        @settings = source.settings
        @neighbors = @settings.neighbors_of(entity.side)
        @adapter = Database.adapter_of(entity.model)
      end

      # Yields the fraction done.
      def lists
        records = @source.records(@entity.model)
        # The rows are read as ratings, with records in the place of users, and neighbors of items.
        rows = Source::Reader.new(@source).fill(users: @entity, items: @entity, duplicates: :max) do |builder|
          slices(records).each(@entity.attribute, records, heavy: true) do |packed, count, fraction|
            builder.add_batch(packed, count, { scored: true })
            yield fraction
          end
        end
        rows.to_lists(@settings.min_score)
      ensure
        rows&.release
      end

      private

      def slices(records)
        keys = %w[record neighbor].map { |name| @entity.expression(Arel.sql(name)) }
        Database::Batches.new([*keys, Database::Expression.sql("score")], size: slice_size) do |range|
          @source.signals.first.from(sql(records.where(range).select(@entity.key)))
        end
      end

      def slice_size
        most = (BATCHES_A_SLICE * Recommendable.config.batch_size / @neighbors).clamp(1..)
        even = @ratings.counts.fetch(@entity.side) / SLICES
        even.clamp(FEWEST_RECORDS..).clamp(..most)
      end

      # Names start with an underscore, so as not to hide a table of the app.
      def sql(slice)
        own = "SELECT * FROM _rated WHERE record IN (#{slice.to_sql})"
        <<~SQL
          WITH _rated AS (#{@adapter.shared(rated)}),
            _totals AS (
              SELECT record, COUNT(*) AS ratings, SUM(score) AS total, SUM(score * score) AS squares
              FROM _rated GROUP BY record),
            _profiles AS (
              SELECT record, ratings, total, CASE WHEN #{spread} > 0 THEN SQRT(#{spread}) END AS deviation
              FROM _totals),
            _pairs AS (#{@adapter.pair_sums(own, @entity.column)}),
            _scored AS (
              SELECT _pairs.record, neighbor,
                #{score} * overlap / (overlap + #{@settings.shrinkage.to_f}) AS score
              FROM _pairs
              JOIN _profiles AS x ON x.record = _pairs.record JOIN _profiles AS y ON y.record = neighbor
              WHERE _pairs.record <> neighbor AND overlap >= #{@settings.min_overlap}),
            _ranked AS (
              SELECT record, neighbor, #{place} AS place,
                CASE WHEN score > 1 THEN 1 WHEN score < -1 THEN -1 WHEN ABS(score) < 1e-12 THEN 0
                     ELSE score END AS score
              FROM _scored WHERE score > #{@settings.min_score.to_f.clamp(-2.0..)})
          SELECT record, neighbor, score FROM _ranked WHERE place <= #{@neighbors}
        SQL
      end

      def rated
        compared = shifted? ? shifted_score : "score"
        "SELECT #{@raters} AS rater, #{@entity.side} AS record, #{compared} AS score " \
          "FROM (#{@ratings.compared}) AS ratings"
      end

      # Where no missing rating pins a record's scores down, moving them changes no correlation. But large
      # ones no longer cancel when squared, and a constant becomes exactly zero.
      def shifted_score
        record = "OVER (PARTITION BY #{@entity.side})"
        "score - CASE WHEN COUNT(*) #{record} = #{rater_count} THEN MIN(score) #{record} ELSE 0 END"
      end

      def shifted? = @settings.formula == :pearson && @ratings.most(@entity) == rater_count

      def rater_count = @ratings.counts.fetch(@raters)

      def spread = @settings.formula == :pearson ? "(#{rater_count} * squares - total * total)" : "squares"

      def score
        case @settings.formula
        in :pearson then "(#{rater_count} * products - x.total * y.total) / (x.deviation * y.deviation)"
        in :cosine then "products / (x.deviation * y.deviation)"
        in :jaccard then "#{@adapter.double("overlap")} / (x.ratings + y.ratings - overlap)"
        end
      end

      # Scores are rounded for the cut, so that equal ones tie whatever the order in which they were added
      # up. A neighbor that may be shown is placed among those alone, so that others cannot use up its place.
      def place
        key = @entity.expression.kind == :text ? @adapter.bytewise("neighbor") : "neighbor"
        order = "ORDER BY ROUND(score * 1e9) DESC, #{key}"
        overall = "ROW_NUMBER() OVER (PARTITION BY record #{order})"
        shown = @source.candidates(@list, @entity)
        return overall unless shown

        eligible = "CASE WHEN neighbor IN (#{shown.select(@entity.key).to_sql}) THEN 1 ELSE 0 END"
        among_eligible = "ROW_NUMBER() OVER (PARTITION BY record, #{eligible} #{order})"
        "CASE WHEN #{eligible} = 1 THEN #{among_eligible} ELSE #{overall} END"
      end
    end
  end
end
