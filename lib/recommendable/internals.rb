# frozen_string_literal: true

module Recommendable
  # Every use of ActiveRecord's private methods, other than the overrides in ScoredRelation.
  module Internals
    class << self
      # Unlike the public one, this gives has_and_belongs_to_many as a chain.
      def reflection(model, name) = model._reflect_on_association(name)

      # Asking for the primary key in the usual way could need the database.
      def composite_declared?(model) = (model.instance_variable_get(:@primary_key) in Array)

      # The joins for an association, with +scopes+ in place of whatever their models' current ones are.
      def joins(model, association, scopes)
        build = -> { model.unscoped.joins(association).arel.join_sources }
        scopes.inject(build) { |inner, scope| -> { scope.scoping(&inner) } }.call
      end

      # An association's scope, which takes the owner if there is one.
      def apply_scope(model, scope) = model.unscoped.then { _1.instance_exec(nil, &scope) || _1 }

      # Whether unscope(where: column) would remove a condition.
      def about?(condition, column) = Arel.fetch_attribute(condition) { _1.name.to_s == column } || false

      # The same condition, in a form that merge and rewhere cannot replace with another on its column.
      def sealed(condition) = Arel::Nodes::NamedFunction.new("", [condition])

      # A clone would share its attributes.
      def copy(record)
        record.clone.tap { _1.instance_variable_set(:@attributes, record.instance_variable_get(:@attributes).deep_dup) }
      end

      # Turns includes into the joins that conditions on them need.
      def flatten_includes(relation)
        included = relation.eager_loading? ? relation.includes_values | relation.eager_load_values : []
        relation.except(:includes, :eager_load).then { included.any? ? _1.left_outer_joins(included) : _1 }
      end

      # A relation for use inside IN, where MySQL takes a LIMIT only one level down.
      def subquery(relation) = wrapped(flatten_includes(relation).arel)

      def wrapped(arel) = Arel::SelectManager.new(arel.as("wrapped")).project(Arel.star)

      # Collects SQL with its values written in.
      def inlining(connection) = Arel::Collectors::SubstituteBinds.new(connection, Arel::Collectors::SQLString.new)

      # Yields the driver's connection, with its errors translated. The public raw_connection would turn off lazy
      # transactions and reconnection for good.
      def with_driver(connection, &block) = connection.send(:with_raw_connection, &block)

      # Adds to a relation with one copy, where the public methods would make four.
      def ranked(relation, join, limit)
        limit = relation.limit_value || limit
        relation.clone.joins!(join).reorder!(join.order).limit!(limit).extending!(ScoredRelation)
      end
    end
  end
end
