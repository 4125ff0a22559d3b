# frozen_string_literal: true

module Recommendable
  module Dashboard
    # One page of a long list. Pages are numbered from 1, and a number past either end gives that end.
    class Pager
      ROWS = 20

      attr_reader :number, :total

      def initialize(number, total)
        @total = total
        @number = number.clamp(1, last_number)
      end

      def last_number = total.fdiv(ROWS).ceil.clamp(1..)

      def offset = (number - 1) * ROWS

      # How many rows there are up to the end of this page.
      def reach = [offset + ROWS, total].min

      def slice(rows) = rows.drop(offset).first(ROWS)

      def narrow(relation) = relation.offset(offset).limit(ROWS)
    end
  end
end
