# frozen_string_literal: true

module Recommendable
  module Adapters
    # The SQL that signals and the SQL engine compute with, where most of the databases agree on it.
    module Formulas
      def text_node(node) = Arel.sql(text(compile(node)))

      # A key that is held in a column of another type than its side's.
      def key_node(node, side)
        side.integer? ? Arel.sql("CAST(#{compile(node)} AS #{self.class::INTEGER})") : text_node(node)
      end

      # A score as a double.
      def number(field) = compile(field.node).then { double(field.kind == :boolean ? spell(_1, :boolean) : _1) }

      # False for NULL and NaN too.
      def finite(sql) = "#{sql} BETWEEN -#{Native::MAX_SCORE} AND #{Native::MAX_SCORE}"

      def clamp(sql, low, high) = "LEAST(GREATEST(#{sql}, #{low}), #{high})"

      # A time in seconds since 1970, and until now.
      def epoch(field) = field.kind == :time ? double(seconds(compile(field.node))) : number(field)

      def age(field) = "(#{field.kind == :time ? double(seconds(time(Time.now))) : Time.now.to_f} - #{epoch(field)})"

      # The body of a WITH table that is used several times.
      def shared(sql) = sql

      # For each record in a +slice+ of the table _rated, and each that shares a rater with it: the sum of their
      # products, and their overlap.
      def pair_sums(slice, _key_column)
        "SELECT x.record, y.record AS neighbor, SUM(x.score * y.score) AS products, COUNT(*) AS overlap " \
          "FROM (#{slice}) AS x JOIN _rated AS y ON y.rater = x.rater GROUP BY x.record, y.record"
      end

      private

      def time(time) = quote(time)
    end
  end
end
