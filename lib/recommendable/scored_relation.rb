# frozen_string_literal: true

module Recommendable
  # Extends a relation that is joined to a Ranking. It overrides two private methods of ActiveRecord::Relation.
  module ScoredRelation
    # Notes the relation as it is handed out, with the +scope+ that it was made from.
    def with_default_limit(scope)
      @default_limit = scope.limit_value.nil? && !limit_value.nil?
      @scope = scope
      self
    end

    def initialize_copy(other)
      super
      @scope = nil
    end

    def limit!(value)
      @default_limit = false
      super
    end

    # The default limit gives way to a larger number.
    def first(count = nil) = count && @default_limit && count > limit_value.to_i ? limit(count).to_a : super

    # ActiveRecord would go by the count and the latest update, which stay the same when one record replaces another.
    def cache_key(_timestamp_column = nil)
      shown = records.map { |record| [record.attributes_before_type_cast, record.similar_score, record.recommendation_score] }
      "#{model_name.cache_key}/list-#{ActiveSupport::Digest.hexdigest(shown.inspect)}"
    end

    def cache_version(_timestamp_column = nil) = nil

    # Batches go by key, and would take the limit to mean the lowest keys.
    def in_batches(**options, &block)
      return super unless has_limit_or_offset?

      unscope(:limit, :offset, :order).where(primary_key => ids).in_batches(**options, &block)
    end

    private

    def ranking_joins = joins_values.grep(Ranking::Join)

    # A relation of another model may have merged one in.
    def rankings = ranking_joins.map(&:ranking).select { klass.base_class == _1.side.model.base_class }

    def exec_queries(&block)
      return load_by_key(&block) || attach_scores(super) if @scope && !scheduled?

      # Without its key a record cannot be matched to a score, so the query fetches it.
      keyless = rankings.reject { selects?(_1.side.key) || selects?(_1.score_name) }
      return attach_scores(super) if keyless.empty? || distinct_value || group_values.any?

      select(keyless.map { _1.table[_1.score_name] }).load(&block).records
    end

    def attach_scores(records) = rankings.inject(records) { |loaded, ranking| ranking.attach(loaded) }

    # An untouched relation nearly always wants its first keys, which a plain lookup finds in half the join's time.
    def load_by_key(&block)
      return if limit_value.nil? || @scope.values.except(:where, :order).any?

      ranking = rankings.last
      keys = ranking.keys.first(limit_value)
      found = @scope.unscope(:order).where(ranking.side.key => keys).load(&block).index_by { ranking.side.key_of(_1) }
      records = found.values_at(*keys)
      ranking.attach(records) if records.all?
    end

    def selects?(name)
      select_values.empty? || select_values.any? { (_1.try(:name) || _1).to_s.match?(/\*|\b#{Regexp.escape(name)}\b/) }
    end

    def build_arel(*)
      arel = super
      ranked = arel.orders.select { |order| ranking_joins.any? { _1.order.expr == order.try(:expr) } }
      group_instead_of_distinct(arel) if distinct_value && ranked.any?
      # A group stands where its best member does.
      arel.orders.map! { ranked.include?(_1) ? _1.class.new(_1.expr.minimum) : _1 } if arel.ast.cores.last.groups.any?
      arel.limit && select_values.one? && !limit_in_subquery? ? Internals.wrapped(arel) : arel
    end

    # Databases refuse to order DISTINCT rows by a position that is not selected. Grouping does the same job.
    def group_instead_of_distinct(arel)
      selected = klass.with_connection { |db| arel.projections.map { db.visitor.compile(_1) } }.join(", ")
      return if selected.include?("ranked_position") || group_values.any?

      by_key = selected.gsub(/(\S+\.)?\*(?=\s*(,|\z))/) { "#{klass.quoted_table_name}.#{klass.quoted_primary_key}" }
      arel.distinct(false).group(Arel.sql(by_key.gsub(/\s+AS\s+\S+?(?=\s*(,|\z))/i, "")))
    end

    def limit_in_subquery? = klass.with_connection { Adapters.for(_1).limit_in_subquery? }
  end
end
