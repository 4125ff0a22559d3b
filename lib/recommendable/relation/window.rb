# frozen_string_literal: true

module Recommendable
  module Relation
    # Finds as much of a plan's ranking as one query needs. It asks the database which of the best keys pass
    # the query's conditions, and goes further down until enough of them have.
    class Window
      FIRST = 100
      GROWTH = 8
      # With its joins, these decide which rows a relation has.
      CONDITIONS = %i[where left_outer_joins from includes eager_load references with].freeze

      # +others+ has the joins for any other lists that are merged into the relation, by plan.
      def initialize(relation, plan, others = {})
        @relation = relation
        @plan = plan
        @others = others
        @wanted = wanted
      end

      def ranking
        count = @wanted.finite? ? [2 * @wanted, FIRST].max : FIRST
        best = @plan.best(count)
        return whole(best) if best.complete?

        @wanted.finite? ? search(best, count) : whole(all_matching)
      end

      private

      # How many keys the query can show.
      def wanted
        pool = @plan.pool || Float::INFINITY
        return pool unless @relation.limit_value && [nil, @plan.order].include?(@relation.order_values.first)

        rows = Integer(@relation.limit_value) + @relation.offset_value.to_i
        rows = [rows, @plan.depth].max if merges_rows?
        [rows, pool].min
      end

      def merges_rows?
        @relation.group_values.any? || (@relation.distinct_value && @relation.select_values.any?)
      end

      # The database can apply conditions and a limit by itself.
      def whole(ranking)
        return ranking unless @plan.selective? || ranking.size > (@plan.pool || ranking.size)

        cut(choose(ranking, groups(ranking)))
      end

      def search(ranking, count, among = nil)
        groups = groups(ranking)
        chosen = choose(ranking, groups)
        return cut(chosen) if ranking.complete? || chosen.size >= @wanted

        # Where most keys fail, it is quicker to list those that would pass than to go on trying.
        if among.nil? && (2 * groups.size < ranking.size || ranking.size < count)
          among = matching_keys
        else
          count *= GROWTH
        end
        search(@plan.best(count, among:), count, among)
      end

      def all_matching
        among = matching_keys
        @plan.best(among.size + 1, among:)
      end

      def choose(ranking, groups)
        eligible = ranking.select { |key| groups.key?(key) }
        eligible = eligible.varied(@plan.seed) if @plan.seed
        @plan.caps.any? ? Cap.apply(@plan.caps, eligible, groups) : eligible
      end

      def cut(ranking) = ranking.first([@wanted, ranking.size].min)

      # The keys of a ranking that pass the conditions, each with its values for the caps.
      def groups(ranking)
        table = @plan.table
        rows = conditions(@relation).joins(table.join(ranking)).pluck(table.key, *@plan.caps.map(&:group))
        rows = rows.zip if @plan.caps.empty?
        rows.group_by(&:shift)
      end

      # A condition on the score cannot be asked without the ranking, and is left for later.
      def matching_keys
        matching = conditions(@relation)
        matching = conditions(@plan.scope) if matching.to_sql.include?(@plan.table.score_name.to_s)
        @plan.table.entity.keys_in(matching).uniq
      end

      def conditions(relation)
        joins = relation.joins_values.filter_map do |join|
          join.is_a?(LazyJoin) ? @others[join.subject] : join
        end
        values = { **relation.values.slice(*CONDITIONS), joins: }
        Internals.flatten_includes(Internals.plain_relation(relation.klass, values))
      end
    end
  end
end
