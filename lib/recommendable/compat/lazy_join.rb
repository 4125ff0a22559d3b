# frozen_string_literal: true

module Recommendable
  # A join whose SQL is written only when a query needs it. Its +subject+ gives that as +join_sql+.
  class LazyJoin < Arel::Nodes::StringJoin
    attr_reader :subject

    def initialize(subject)
      super(nil)
      @subject = subject
    end

    def left = @left ||= Arel.sql(subject.join_sql)

    def hash = subject.hash

    def eql?(other) = other.is_a?(LazyJoin) && other.subject.equal?(subject)
    alias == eql?
  end
end
