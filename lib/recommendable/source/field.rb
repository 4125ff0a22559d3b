# frozen_string_literal: true

module Recommendable
  class Source
    # One value of a packed row: its SQL expression, and its kind, which says how an adapter has to spell it.
    Field = Struct.new(:node, :kind) do
      # A key, held in +column+, of a record of +side+. The two types differ in a polymorphic table of string ids.
      def self.key(node, column, side)
        return new(node, side.integer? ? :integer : :text) if column.type == :integer
        return new(node, :uuid) if column.type == :uuid

        new(node, side.integer? ? :digits : :text)
      end

      # +column+ is nil for an expression.
      def self.score(node, column)
        case column&.type
        when :integer, :boolean then new(node, column.type)
        when :float, :decimal, nil then new(node, :real)
        else raise OptionError, "score: needs a number, but #{column.name} is #{column.sql_type}. Convert it with Arel.sql"
        end
      end
    end
  end
end
