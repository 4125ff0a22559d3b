# frozen_string_literal: true

module Recommendable
  module Relation
    # A ranking as a table that the users or the items are joined to.
    class ScoreTable
      attr_reader :entity, :score_name

      def initialize(entity, score_name)
        @entity = entity
        @score_name = score_name
      end

      def table = @table ||= entity.model.arel_table.alias("#{score_name}s")

      def key = Arel.sql("#{table.name}.ranked_key")

      def position = table[:ranked_position]

      def score = table[score_name]

      def join(ranking)
        adapter = Database.adapter_of(entity.model)
        rows = adapter.ranking_table(ranking.keys, ranking.scores, entity.column, score_name)
        tie = "#{adapter.compile(entity.attribute)} = #{adapter.ranked_key(key, entity.column)}"
        Arel::Nodes::StringJoin.new(Arel.sql("INNER JOIN #{rows} AS #{table.name} ON #{tie}"))
      end

      # Gives records their scores, and returns them.
      def attach(records, ranking) = attach_scores(records, ranking.scores_of(keys_of(records)))

      def attach_scores(records, scores)
        records.zip(scores) { |record, score| ScoreReaders.attach(record, score_name, score) }
        records
      end

      # A record that was loaded without its key has nil.
      def keys_of(records)
        records.map { |record| entity.key_of(record) if record.has_attribute?(entity.key) }
      end
    end
  end
end
