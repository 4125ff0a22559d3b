# frozen_string_literal: true

module Recommendable
  class Source
    # One value of a packed row: its SQL expression, and its kind, which says how an adapter has to spell it.
    # A key also has the type of its column.
    Field = Struct.new(:node, :kind, :type) do
      # A key, held in +column+, of a record of +side+. The two types differ in a polymorphic table of string ids.
      def self.key(node, column, side)
        kinds = { integer: side.integer? ? :integer : :text, uuid: :uuid }
        new(node, kinds.fetch(column.type) { side.integer? ? :digits : :text }, column.type)
      end

      def self.score(node, column)
        kind = Field::NUMBERS.fetch(column.type) do
          raise OptionError, "score: needs a number, but #{column.name} is #{column.sql_type}. Convert it with Arel.sql"
        end
        new(node, kind)
      end

      def self.time(node, column) = new(node, Field::NUMBERS.fetch(column.type, :time), column.type)

      def self.sql(sql, kind = :real) = new(Arel::Nodes::Grouping.new(Arel.sql(sql)), kind)

      # The same fields as they are named outside a subquery that selects them.
      def self.derived(fields) = fields.each_with_index.map { |field, n| field.at(Arel.sql("f#{n}")) }

      def long? = %i[text uuid].include?(kind)

      def at(node) = Field.new(node, kind, type)

      def in(keys) = node.in(kind == :digits ? keys.map(&:to_s) : keys)

      # This key and a side's own, in one type.
      def beside(side)
        nodes = [node, side.attribute]
        type == side.column.type ? nodes : nodes.map { Adapters.of(side.model).text_node(_1) }
      end

      # The same in the type of a side's key.
      def as_key(side) = type == side.column.type ? node : Adapters.of(side.model).key_node(node, side)

      # Whether it is the key of one of a side's +records+.
      def among(side, records) = beside(side).then { |own, key| own.in(records.select(key).arel) }
    end

    Field::NUMBERS = { integer: :integer, boolean: :boolean, float: :real, decimal: :real }.freeze
  end
end
