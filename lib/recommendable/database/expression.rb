# frozen_string_literal: true

module Recommendable
  module Database
    # One value of a packed row: its node of Arel, its kind, which says how an adapter has to spell it, and
    # the type of its column if it has one.
    class Expression
      NUMBERS = { integer: :integer, boolean: :boolean, float: :real, decimal: :real }.freeze

      class << self
        def score(node, column)
          kind = NUMBERS.fetch(column.type) do
            raise OptionError,
                  "score: needs a number, but #{column.name} is #{column.sql_type}. Convert it with Arel.sql"
          end
          new(node, kind)
        end

        def time(node, column) = new(node, NUMBERS.key?(column.type) ? :real : :time, column.type)

        def sql(sql, kind = :real) = new(Arel::Nodes::Grouping.new(Arel.sql(sql)), kind)

        def null = sql("NULL", :integer)

        # The same expressions as they are named outside a subquery that selects them.
        def derived(expressions)
          expressions.map.with_index { |expression, number| expression.at(Arel.sql("f#{number}")) }
        end
      end

      attr_reader :node, :kind, :type

      def initialize(node, kind, type = nil)
        @node = node
        @kind = kind
        @type = type
      end

      def long? = %i[text uuid binary].include?(kind)

      # A time that is packed to the second, which is shorter to send and takes half the memory.
      def whole = kind == :time ? Expression.new(node, :second, type) : self

      # A time that is only to be sorted by, and is packed in whatever way keeps its order exactly.
      def stamp = Expression.new(node, :stamp, type)

      def at(node) = Expression.new(node, kind, type)

      # Keys are what the database holds, so a model's own type for the column must not cast them.
      def in(keys) = Arel::Nodes::Grouping.new(node).in(keys.compact.map { |key| literal(key) })

      def literal(key)
        case kind
        when :digits then key.to_s
        when :binary then ActiveModel::Type::Binary::Data.new(BinaryKey.decode(key))
        else key
        end
      end

      # The node that selects a key as text or as a number.
      def readable
        return node unless kind == :binary

        Arel::Nodes::NamedFunction.new("LOWER", [Arel::Nodes::NamedFunction.new("HEX", [node])])
      end
    end
  end
end
