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

      def self.score(node, column)
        kind = Field::NUMBERS.fetch(column.type) do
          raise OptionError, "score: needs a number, but #{column.name} is #{column.sql_type}. Convert it with Arel.sql"
        end
        new(node, kind)
      end

      def self.time(node, column) = new(node, Field::NUMBERS.fetch(column.type, :time))
    end

    Field::NUMBERS = { integer: :integer, boolean: :boolean, float: :real, decimal: :real }.freeze
  end
end
