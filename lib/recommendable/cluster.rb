# frozen_string_literal: true

module Recommendable
  # Users or items of like taste. The members stand in order from its centre out: a relation, or for a Dataset, ids.
  Cluster = Struct.new(:number, :members) do
    def prototype = members.first

    def inspect = "#<#{self.class} #{number}>"
    alias_method :to_s, :inspect
  end
end
