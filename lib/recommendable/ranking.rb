# frozen_string_literal: true

module Recommendable
  # Keys in order with their scores, and the way from there to records.
  class Ranking
    # For up to this many records, looking through the keys is quicker than indexing them.
    FEW = 100

    # Joins a ranking to its table. Its SQL is written only when a query needs it.
    class Join < Arel::Nodes::StringJoin
      attr_reader :ranking

      def initialize(ranking)
        super(nil)
        @ranking = ranking
      end

      def left = @left ||= Arel.sql(ranking.join_sql)

      def order = ranking.table[:ranked_position].asc

      def hash = ranking.hash

      def eql?(other) = other.is_a?(Join) && other.ranking.equal?(ranking)
      alias == eql?
    end

    class << self
      def unpack(packed, side, score_name) = new(*(packed ? Native.unpack(packed) : [[], []]), side, score_name)

      # The first +limit+ records of each ranking within its scope: two queries for each scope that differs.
      def load_all(rankings, scopes, limit)
        loaded = rankings.zip(scopes).group_by { |_, scope| scope.to_sql }.flat_map do |_, pairs|
          group = pairs.map(&:first)
          group.zip(load_within(pairs.first.last.except(:limit, :offset, :order), group, limit))
        end
        loaded.to_h.values_at(*rankings)
      end

      private

      def load_within(scope, rankings, limit)
        side = rankings.first.side
        live = scope.where(side.key => rankings.flat_map(&:keys).uniq).pluck(side.key).to_set
        wanted = rankings.map { |ranking| ranking.keys.lazy.select { live.include?(_1) }.first(limit) }
        records = side.load(scope, wanted.flatten.uniq)
        # A record has another score in each list, so each list gets its own copy.
        rankings.zip(wanted).map do |ranking, keys|
          ranking.attach(records.values_at(*keys).compact.map { Internals.copy(_1) })
        end
      end
    end

    attr_reader :keys, :scores, :side, :score_name

    def initialize(keys, scores, side, score_name)
      @keys = keys
      @scores = scores
      @side = side
      @score_name = score_name
    end

    def relation(scope, limit)
      relation = Internals.ranked(scope, Join.new(self), limit).with_default_limit(scope)
      keys.empty? ? relation.none : relation
    end

    def head = Ranking.new(keys.first(FEW), scores.first(FEW), side, score_name)

    def table = Arel::Table.new("#{score_name}s")

    def join_sql
      side.model.with_connection do |connection|
        ranked = Adapters.for(connection).ranking_table(keys, scores, side.column, score_name)
        "INNER JOIN #{ranked} AS #{table.name} ON #{connection.visitor.compile(side.attribute.eq(table[:ranked_key]))}"
      end
    end

    # Gives records their scores.
    def attach(records)
      Scores.keep_in_caches(side.model)
      positions = keys.each_with_index.to_h if records.size > FEW
      records.each do |record|
        key = side.key_of(record) if record.has_attribute?(side.key)
        position = positions ? positions[key] : keys.index(key)
        Scores.attach(record, score_name, position && scores[position])
      end
    end
  end
end
