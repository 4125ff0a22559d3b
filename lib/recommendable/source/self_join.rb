# frozen_string_literal: true

module Recommendable
  class Source
    # Neighbors that the database finds by itself, for a slice of the records at a time. Only finished lists leave it.
    class SelfJoin
      # Each slice adds up the totals anew, so there are few, unless they would be too large.
      SLICES = 16
      FEWEST_RECORDS = 50
      ROWS_A_BATCH = 5

      def initialize(source, rated, side, list)
        @list = list
        @source = source
        @rated = rated
        @side = side
        @raters = side.name == :items ? :users : :items
        @settings = source.recommender.settings
        @neighbors = @settings.fetch(side.name == :items ? :item_neighbors : :user_neighbors)
        @adapter = Adapters.of(side.model)
      end

      # Yields the fraction done. Returns a dataset with records in the place of users, and neighbors of items.
      def rows
        records = @source.records(@side)
        Reader.new(@source).fill(users: @side, items: @side, duplicates: :max) do |builder|
          slices(records).each(@side.attribute, records, heavy: true) do |packed, rows, fraction|
            builder.add_batch(packed, rows, true, false)
            yield fraction
          end
        end
      end

      private

      def slices(records)
        fields = [*%w[record neighbor].map { @side.field.at(Arel.sql(_1)) }, Field.sql("score")]
        Batches.new(fields, size:) { @source.queries.first.from(sql(records.where(_1).select(@side.key))) }
      end

      def size
        most = (ROWS_A_BATCH * Recommendable.config.batch_size / @neighbors).clamp(1..)
        (@rated.counts.fetch(@side.name) / SLICES).clamp(FEWEST_RECORDS..).clamp(..most)
      end

      # Scores are rounded for the cut, so that equal ones tie whatever the order in which they were added up. Names
      # start with an underscore, so as not to hide a table of the app.
      def sql(slice)
        <<~SQL.squish.gsub(/@\w+/, parts(slice))
          WITH _rated AS (@rated),
            _totals AS (SELECT record, COUNT(*) AS ratings, SUM(score) AS total, SUM(score * score) AS squares
                        FROM _rated GROUP BY record),
            _profiles AS (SELECT record, ratings, total, CASE WHEN @spread > 0 THEN SQRT(@spread) END AS deviation
                          FROM _totals),
            _pairs AS (@pairs),
            _scored AS (SELECT _pairs.record, neighbor, @score * overlap / (overlap + @shrinkage) AS score FROM _pairs
                        JOIN _profiles AS x ON x.record = _pairs.record JOIN _profiles AS y ON y.record = neighbor
                        WHERE _pairs.record <> neighbor AND overlap >= @min_overlap),
            _ranked AS (SELECT record, neighbor, CASE WHEN score > 1 THEN 1 WHEN score < -1 THEN -1
                                                      WHEN ABS(score) < 1e-12 THEN 0 ELSE score END AS score,
                               @place AS place
                        FROM _scored WHERE score > @min_score)
          SELECT record, neighbor, score FROM _ranked WHERE place <= @neighbors
        SQL
      end

      def parts(slice)
        {
          rated: @adapter.shared(rated), spread:, score:, neighbors: @neighbors, **@settings.slice(:min_overlap),
          pairs: @adapter.pair_sums("SELECT * FROM _rated WHERE record IN (#{slice.to_sql})", @side.column),
          place:,
          shrinkage: @settings[:shrinkage].to_f, min_score: @settings[:min_score].to_f.clamp(-2.0..)
        }.transform_keys { "@#{_1}" }
      end

      # A neighbor that may be shown is placed among those alone, so that others cannot use up their places.
      def place
        key = @side.field.kind == :text ? @adapter.bytewise("neighbor") : "neighbor"
        order = "ORDER BY ROUND(score * 1e9) DESC, #{key}"
        overall = "ROW_NUMBER() OVER (PARTITION BY record #{order})"
        shown = @source.candidates(@list, @side) or return overall

        eligible = "CASE WHEN neighbor IN (#{shown.select(@side.key).to_sql}) THEN 1 ELSE 0 END"
        "CASE WHEN #{eligible} = 1 THEN ROW_NUMBER() OVER (PARTITION BY record, #{eligible} #{order}) ELSE #{overall} END"
      end

      def rated
        "SELECT #{@raters} AS rater, #{@side.name} AS record, #{shifted? ? shifted : "score"} AS score " \
          "FROM (#{@rated.compared}) AS ratings"
      end

      # Where no missing rating pins a record's scores down, moving them changes no correlation. But large ones no
      # longer cancel when squared, and a constant becomes exactly zero.
      def shifted
        record = "OVER (PARTITION BY #{@side.name})"
        "score - CASE WHEN COUNT(*) #{record} = #{count} THEN MIN(score) #{record} ELSE 0 END"
      end

      def shifted? = @settings[:metric] == :pearson && @rated.most(@side) == count

      def count = @rated.counts.fetch(@raters)

      def spread = @settings[:metric] == :pearson ? "(#{count} * squares - total * total)" : "squares"

      def score
        case @settings[:metric]
        in :pearson then "(#{count} * products - x.total * y.total) / (x.deviation * y.deviation)"
        in :cosine then "products / (x.deviation * y.deviation)"
        in :jaccard then "#{@adapter.double("overlap")} / (x.ratings + y.ratings - overlap)"
        end
      end
    end
  end
end
