# frozen_string_literal: true

module Recommendable
  module Relation
    # Extends a relation that has a Plan. Nothing is ranked until a query is written, when its limit, its
    # offset and its conditions are known.
    module List
      include RelationHooks

      # Skips a record once +count+ better ones have its value of +per+.
      def at_most(count, per:)
        replanned(caps: [*plan.caps, Cap.new(count, per, plan.table.entity.model)])
      end

      # Lets records from further down take turns near the top. One seed always gives one order.
      def varied(seed:) = replanned(seed: Array.wrap(seed).to_param)

      # Keeps only so many of the best, for another order to choose from.
      def among_best(count) = replanned(pool: Options::Rule.check(:among_best, count, 1..Float::INFINITY))

      # The default limit gives way to a larger number.
      def first(count = nil)
        count && default_limit? && count > limit_value ? limit(count).to_a : super
      end

      # A paginator asks for count(:all), and then sets a limit of its own.
      def count(column = nil)
        column == :all && default_limit? ? unscope(:limit).count(:all) : super
      end

      def size = default_limit? && !loaded? ? limit(limit_value).size : super

      # ActiveRecord would go by the count and the latest update, which stay the same when one record
      # replaces another.
      def cache_key(_timestamp_column = nil)
        shown = records.map { |record| [record.attributes_before_type_cast, ScoreReaders.scores(record)] }
        "#{model_name.cache_key}/list-#{ActiveSupport::Digest.hexdigest(shown.inspect)}"
      end

      def cache_version(_timestamp_column = nil) = nil

      # Batches go by key, and would take the limit to mean the lowest keys.
      def in_batches(**options, &block)
        list = settled
        return super if list.equal?(self) && !limit_value && !offset_value

        list.unscope(:limit, :offset, :order).where(primary_key => list.ids).in_batches(**options, &block)
      end

      def reset
        @rankings = nil
        super
      end

      # A relation has several if lists were merged into it. The last one decides the order.
      def plans = joins_values.grep(LazyJoin).map(&:subject)

      # The ranking that each plan gives for this query.
      def rankings
        @rankings ||= begin
          *merged, last = plans
          found = merged.index_with { |other| Window.new(other.scope, other).ranking }
          joins = found.to_h { |other, ranking| [other, other.table.join(ranking)] }
          last ? found.merge(last => Window.new(self, last, joins).ranking) : found
        end
      end

      # The same list with its rankings worked out, so that no later change to the query can change those.
      def settled
        return self if plans.all?(&:settled?)

        with_plans { |plan| plan.settled(rankings.fetch(plan)) }
      end

      private

      def plan = plans.last || raise(OptionError, "this relation has lost its ranking, with its joins")

      def replanned(**changes)
        changed = plan
        with_plans { |other| other.equal?(changed) ? other.with(**changes) : other }
      end

      def with_plans
        list = clone
        list.joins_values = joins_values.map { |join| join.is_a?(LazyJoin) ? yield(join.subject).join : join }
        list
      end

      def default_limit? = !@own_limit && !limit_value.nil? && limit_value == plans.last&.limit

      def limit_changed = @own_limit = true

      # The pool is noted now, since a paginator counts without the order.
      def order_changed
        last = plans.last
        return if last.nil? || last.pool || [nil, last.order].include?(order_values.first)

        self.joins_values = replanned(pool: last.depth).joins_values
      end

      # The block loads the records in the usual way.
      def load_list(on_record, &usual) = plans.empty? ? yield : Loader.new(self, on_record).load(&usual)

      def finish_arel(arel)
        joins = rankings.to_h { |plan, ranking| [plan.join, plan.table.join(ranking)] }
        arel.join_sources.map! { |join| join.is_a?(LazyJoin) ? joins.fetch(join) : join }
        RankedOrder.new(self, plans.map { |plan| plan.table.position }).apply(arel)
        in_subquery = arel.limit && select_values.one?
        in_subquery && !Database.adapter_of(klass).limit_in_subquery? ? Internals.wrapped(arel) : arel
      end
    end
  end
end
