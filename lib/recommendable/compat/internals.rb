# frozen_string_literal: true

module Recommendable
  # Every call of a private method of ActiveRecord or Arel. One spec holds them to what they do.
  module Internals
    class << self
      # Unlike the public one, this gives has_and_belongs_to_many as a chain.
      def reflection(model, name) = model._reflect_on_association(name)

      # Asking for the primary key in the usual way could need the database.
      def composite_key_declared?(model) = model.include?(ActiveRecord::AttributeMethods::CompositePrimaryKey)

      # The joins for an association, with +scopes+ in place of whatever their models' current ones are.
      def joins(model, association, scopes)
        scope, *inner_scopes = scopes
        return model.unscoped.joins(association).arel.join_sources unless scope

        scope.scoping { joins(model, association, inner_scopes) }
      end

      # An association's scope takes the owner, and there is none here.
      def apply_scope(model, scope)
        relation = model.unscoped
        relation.instance_exec(nil, &scope) || relation
      end

      # Whether unscope(where: column) would remove a condition.
      def about?(condition, column)
        Arel.fetch_attribute(condition) { |attribute| attribute.name.to_s == column } || false
      end

      # The columns that a relation's conditions are about, apart from those in raw SQL.
      def attributes_in(relation) = relation.where_clause.extract_attributes

      # The same condition, in a form that merge and rewhere cannot replace with another on its column.
      def sealed(condition) = Arel::Nodes::NamedFunction.new("", [condition])

      # A clone would share its attributes.
      def copy(record)
        attributes = record.instance_variable_get(:@attributes)
        copy = record.clone
        copy.instance_variable_set(:@attributes, attributes.map(&:dup))
        copy
      end

      # Removes an attribute from a record that has just been loaded, and returns its value.
      def take_attribute(record, name)
        attributes = record.instance_variable_get(:@attributes)
        record.instance_variable_set(:@attributes, ActiveModel::AttributeSet.new(attributes.except(name)))
        attributes.fetch_value(name)
      end

      # Turns includes into the joins that conditions on them need.
      def flatten_includes(relation)
        plain = relation.except(:includes, :eager_load)
        return plain unless relation.eager_loading?

        plain.left_outer_joins(relation.includes_values | relation.eager_load_values)
      end

      # A relation with just these values, and none of a list's extensions.
      def plain_relation(model, values) = model.unscoped.send(:relation_with, values)

      # A relation for use inside IN, where MySQL takes a LIMIT only one level down.
      def subquery(relation) = wrapped(flatten_includes(relation).arel)

      def wrapped(arel) = Arel::SelectManager.new(arel.as("wrapped")).project(Arel.star)

      def grouped?(arel) = arel.ast.cores.last.groups.any?

      # The SQL of a node, with its values written in.
      def compile(connection, node)
        collector = Arel::Collectors::SubstituteBinds.new(connection, Arel::Collectors::SQLString.new)
        connection.visitor.compile(node, collector)
      end

      # Yields the driver's connection, with its errors translated. The public raw_connection would turn
      # off lazy transactions and reconnection for good.
      def with_driver(connection, &block) = connection.send(:with_raw_connection, &block)

      # Adds to a relation with one copy, where the public methods would make four.
      def extend_relation(relation, extension, join:, order:, limit:)
        extended = relation.clone.joins!(join).limit!(limit)
        extended.reordering_value = true
        extended.order_values = [order]
        extended.extending!(extension)
      end

      # The class that a model is switched to another shard through.
      def connection_class(model) = model.connection_class_for_self

      # Whether the connection handler has a pool for a model on a database shard.
      def connected_on?(model, shard)
        name = model.connection_specification_name
        !model.connection_handler.retrieve_connection_pool(name, role: ActiveRecord.writing_role, shard:).nil?
      end

      # Whether a connected_to around the caller names a shard for the model, be it the default one.
      def shard_named?(model)
        model.connected_to_stack.any? do |entry|
          entry[:shard] && entry[:klasses].any? { |base| model <= base }
        end
      end
    end
  end
end
