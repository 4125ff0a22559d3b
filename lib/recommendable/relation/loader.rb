# frozen_string_literal: true

module Recommendable
  module Relation
    # Loads a list's records by the quickest way that is right, gives them their scores, and tells the app's
    # subscribers.
    class Loader
      # Under this name a query fetches the score, for records that may come without their key.
      FETCHED_SCORE = "ranked_score"
      # A list can be looked up by key if it says no more than these, of which the lookup needs the first.
      LOADING = %i[where includes preload readonly strict_loading].freeze
      PLAIN = (LOADING + %i[joins references order reordering limit extending create_with unscope]).freeze

      def initialize(list, on_record)
        @list = list
        @on_record = on_record
        # A relation of another model may have merged a list in.
        @plans = list.plans.select { |plan| list.klass.base_class == plan.table.entity.model.base_class }
        @plan = @plans.last
      end

      # The block loads the records in the usual way.
      def load(&usual)
        return yield unless @plan

        Impression.around(@plan.about, @plan.table, offset: @list.offset_value.to_i) do
          (by_key if plain?) || by_join(&usual)
        end
      end

      private

      def plain?
        return false if @list.limit_value.nil? || @list.scheduled? || @plan.selective? || @plan.pool

        untouched = @list.where_clause == @plan.scope.where_clause && @list.order_values == [@plan.order]
        untouched && @list.joins_values.one? && (@list.values.keys - PLAIN).empty? && !@list.eager_loading?
      end

      # Such a list nearly always wants its first keys, which a plain lookup finds in half the time of the
      # join. Returns nil if some are missing.
      def by_key
        limit = Integer(@list.limit_value)
        ranking = @plan.best(limit)
        return if ranking.size < limit && !ranking.complete?

        entity = @plan.table.entity
        keys = ranking.keys.first(limit)
        scope = Internals.plain_relation(@list.klass, @list.values.slice(*LOADING))
        found = entity.with_keys(scope, keys).load(&@on_record).records
        records = found.index_by { |record| entity.key_of(record) }.values_at(*keys)
        [@plan.table.attach_scores(records, ranking.scores), ranking] if records.all?
      end

      def by_join
        records = may_lack_key? ? with_fetched_score : yield
        @plans.each { |plan| plan.table.attach(records, @list.rankings.fetch(plan)) } unless may_lack_key?
        [records, @list.rankings.fetch(@plan)]
      end

      # Rows that are distinct or grouped have no one score to fetch.
      def may_lack_key?
        return false if @list.select_values.empty? || @list.scheduled?
        return false if @list.distinct_value || @list.group_values.any? || @list.eager_loading?

        @list.select_values.exclude?(fetched_score)
      end

      def with_fetched_score
        records = @list.settled.select(fetched_score).load(&@on_record).records
        records.each do |record|
          score = Internals.take_attribute(record, FETCHED_SCORE)
          ScoreReaders.attach(record, @plan.table.score_name, score)
        end
      end

      def fetched_score = @plan.table.score.as(FETCHED_SCORE)
    end
  end
end
