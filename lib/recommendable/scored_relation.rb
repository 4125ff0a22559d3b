# frozen_string_literal: true

module Recommendable
  # Extends a relation that is joined to a Ranking. It overrides two private methods of ActiveRecord::Relation.
  module ScoredRelation
    # Notes the relation as it is handed out, with the +scope+ that it was made from.
    def with_default_limit(scope)
      @default_limit = scope.limit_value.nil?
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
    def first(count = nil) = count && @default_limit && count > limit_value ? limit(count).to_a : super

    private

    def rankings = joins_values.grep(Ranking::Join).map(&:ranking).select { klass.base_class == _1.side.model.base_class }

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
      return if @scope.values.except(:where, :order).any?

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
      group_instead_of_distinct(arel) if distinct_value
      arel.limit && select_values.one? && limit_needs_wrapping? ? wrapped(arel) : arel
    end

    # Databases refuse to order DISTINCT rows by a position that is not selected. Grouping means the same, and allows it.
    def group_instead_of_distinct(arel)
      positions = joins_values.grep(Ranking::Join).map { _1.order.expr }
      orders = arel.orders.select { positions.include?(_1.try(:expr)) }
      return if orders.empty? || arel.projections.grep(String).any? { _1.include?("ranked_position") }

      arel.distinct(false).group(*grouping(arel.projections))
      arel.orders.map! { orders.include?(_1) ? _1.class.new(_1.expr.minimum) : _1 }
    end

    def grouping(projections)
      whole_rows = projections.any? { (_1.try(:name) || _1).to_s.end_with?("*") }
      whole_rows ? [table[primary_key], *rankings.map { _1.table[_1.score_name] }] : (1..projections.size).map { Arel.sql(_1.to_s) }
    end

    # MySQL takes a LIMIT inside IN only one level down.
    def limit_needs_wrapping? = klass.with_connection { Adapters.for(_1).is_a?(Adapters::MySQL) }

    def wrapped(arel) = Arel::SelectManager.new(arel.as("limited")).project(Arel.star)
  end
end
