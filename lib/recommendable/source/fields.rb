# frozen_string_literal: true

module Recommendable
  class Source
    # What is packed for each of a signal's rows when all are read, and in which format.
    class Fields
      def initialize(rows, timed:)
        @rows = rows
        @adapter = Database.adapter_of(rows.model)
        @time = timed == :by_key ? rows.order : rows.time if timed
        @order = rows.order if @time
      end

      def expressions = [@rows.user, @rows.item, score, @time, @order].compact

      def binary? = @adapter.binary_rows? && Database::BinaryRows.hold?([@rows.user, @rows.item], @time)

      def shape = { scored: !@rows.score.nil?, timed: !@time.nil?, ordered: !@order.nil?, binary: binary? }

      private

      def score
        return @rows.score unless @rows.score && binary?

        Database::Expression.sql(@adapter.number(@rows.score))
      end
    end
  end
end
