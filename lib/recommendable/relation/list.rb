# frozen_string_literal: true

module Recommendable
  module Relation
    # Extends a relation that is joined to a ranking, so that its records get their scores.
    module List
      include RelationHooks

      # Under this name a query fetches the score, for records that may come without their key.
      FETCHED_SCORE = "ranked_score"

      # Notes the +scope+ that the list was made from, which holds until the list is changed.
      def made_from(scope)
        @default_limit = scope.limit_value.nil? && !limit_value.nil?
        @untouched_scope = scope
      end

      def initialize_copy(other)
        super
        @untouched_scope = nil
      end

      # The default limit gives way to a larger number.
      def first(count = nil)
        beyond_default = count && @default_limit && count > limit_value.to_i
        beyond_default ? limit(count).to_a : super
      end

      # ActiveRecord would go by the count and the latest update, which stay the same when one record
      # replaces another.
      def cache_key(_timestamp_column = nil)
        shown = records.map { |record| [record.attributes_before_type_cast, ScoreReaders.scores(record)] }
        "#{model_name.cache_key}/list-#{ActiveSupport::Digest.hexdigest(shown.inspect)}"
      end

      def cache_version(_timestamp_column = nil) = nil

      # Batches go by key, and would take the limit to mean the lowest keys.
      def in_batches(**options, &block)
        return super unless limit_value || offset_value

        unscope(:limit, :offset, :order).where(primary_key => ids).in_batches(**options, &block)
      end

      private

      def limit_changed = @default_limit = false

      def all_rankings = joins_values.grep(LazyJoin).map(&:subject)

      # A relation of another model may have merged a list in.
      def rankings = all_rankings.select { |ranking| klass.base_class == ranking.entity.model.base_class }

      # The block loads the records in the usual way.
      def load_list(on_record)
        found = load_by_key(on_record) if @untouched_scope && !scheduled?
        return found if found
        return load_with_score(on_record) if may_lack_key?

        records = yield
        rankings.each { |ranking| ranking.attach(records) }
        records
      end

      # An untouched list nearly always wants its first keys, which a plain lookup finds in half the time of
      # the join. Returns nil if some are missing.
      def load_by_key(on_record)
        return if limit_value.nil? || @untouched_scope.values.except(:where, :order).any?

        ranking = rankings.last
        entity = ranking.entity
        keys = ranking.keys.first(limit_value)
        found = @untouched_scope.unscope(:order).where(entity.key => keys).load(&on_record)
        records = found.index_by { |record| entity.key_of(record) }.values_at(*keys)
        ranking.attach(records) if records.all?
      end

      # Rows that are distinct or grouped have no one score to fetch.
      def may_lack_key?
        return false if select_values.empty? || rankings.empty? || scheduled?
        return false if distinct_value || group_values.any? || eager_loading?

        select_values.exclude?(fetched_score)
      end

      def load_with_score(on_record)
        records = select(fetched_score).load(&on_record).records
        records.each do |record|
          score = Internals.take_attribute(record, FETCHED_SCORE)
          ScoreReaders.attach(record, rankings.last.score_name, score)
        end
      end

      def fetched_score = rankings.last.score.as(FETCHED_SCORE)

      def finish_arel(arel)
        RankedOrder.new(self, all_rankings.map(&:position)).apply(arel)
        in_subquery = arel.limit && select_values.one?
        in_subquery && !Database.adapter_of(klass).limit_in_subquery? ? Internals.wrapped(arel) : arel
      end
    end
  end
end
