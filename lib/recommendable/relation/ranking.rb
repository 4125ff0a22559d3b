# frozen_string_literal: true

module Recommendable
  module Relation
    # Keys in order with their scores, and the way from there to records.
    class Ranking
      # For up to this many records, looking through the keys is quicker than indexing them.
      FEW = 100

      # Takes a stored list, or nil for none.
      def self.unpack(packed, entity)
        keys, scores = packed ? Native.unpack(packed) : [[], []]
        new(keys, scores, entity, :similar_score)
      end

      attr_reader :keys, :scores, :entity, :score_name

      def initialize(keys, scores, entity, score_name)
        @keys = keys
        @scores = scores
        @entity = entity
        @score_name = score_name
      end

      # The records of +scope+ in this order. The +limit+ applies unless the scope has its own.
      def relation(scope, limit)
        join = LazyJoin.new(self)
        limit = scope.limit_value || limit
        list = Internals.extend_relation(scope, List, join:, order: position.asc, limit:)
        list.made_from(scope)
        keys.empty? ? list.none : list
      end

      def head = Ranking.new(keys.first(FEW), scores.first(FEW), entity, score_name)

      def position = table[:ranked_position]

      def score = table[score_name]

      def join_sql
        adapter = Database.adapter_of(entity.model)
        rows = adapter.ranking_table(keys, scores, entity.column, score_name)
        "INNER JOIN #{rows} AS #{table.name} ON #{adapter.compile(entity.attribute.eq(table[:ranked_key]))}"
      end

      # Gives records their scores, and returns them.
      def attach(records)
        positions = keys.each_with_index.to_h if records.size > FEW
        records.each do |record|
          key = entity.key_of(record) if record.has_attribute?(entity.key)
          position = positions ? positions[key] : keys.index(key)
          ScoreReaders.attach(record, score_name, position && scores[position])
        end
      end

      private

      def table = Internals.table("#{score_name}s")
    end
  end
end
