# frozen_string_literal: true

module Recommendable
  module Relation
    # Keeps a list in its order when its rows are made distinct or are grouped.
    class RankedOrder
      def initialize(relation, positions)
        @relation = relation
        @model = relation.klass
        @positions = positions
      end

      def apply(arel)
        return if arel.orders.none? { |order| ranked?(order) }

        group_instead_of_distinct(arel) if @relation.distinct_value && !Internals.grouped?(arel)
        return unless Internals.grouped?(arel)

        # A group stands where its best member does.
        arel.orders.map! { |order| ranked?(order) ? order.class.new(order.expr.minimum) : order }
      end

      private

      def ranked?(order) = @positions.include?(order.try(:expr))

      # Databases refuse to order DISTINCT rows by a position that is not selected. Grouping does the job.
      def group_instead_of_distinct(arel)
        arel.distinct(false)
        columns = arel.projections.map { |projection| column_of(projection) }
        arel.group(*(columns.all? ? columns : column_numbers(arel)))
      end

      # Returns nil for raw SQL, which may hold any number of columns.
      def column_of(projection)
        projection = projection.left if projection.is_a?(Arel::Nodes::As)
        return unless projection.is_a?(Arel::Attributes::Attribute)
        return projection unless projection.name == "*"

        @model.arel_table[@model.primary_key] if projection.relation == @model.arel_table
      end

      # Only the database can tell how many columns raw SQL selects.
      def column_numbers(arel)
        no_rows = @model.with_connection { |connection| connection.select_all(arel.clone.take(0)) }
        (1..no_rows.columns.size).map { |number| Arel.sql(number.to_s) }
      end
    end
  end
end
