# frozen_string_literal: true

module Recommendable
  # Holds the place of a join whose rows are only known when a query needs them. To ActiveRecord and to
  # other gems it looks like any join to a table.
  class LazyJoin < Arel::Nodes::InnerJoin
    attr_reader :subject

    def initialize(subject, table)
      super(table, Arel::Nodes::On.new(Arel.sql("1 = 0")))
      @subject = subject
    end

    def hash = subject.hash

    def eql?(other) = other.is_a?(LazyJoin) && other.subject.equal?(subject)
    alias == eql?
  end
end
