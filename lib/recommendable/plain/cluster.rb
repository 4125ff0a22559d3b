# frozen_string_literal: true

module Recommendable
  # Users or items of like taste.
  class Cluster
    # The members stand in order from the centre out: a relation, or for a Dataset, ids.
    attr_reader :number, :members

    # The +nearest+ few members are quicker to ask than all.
    def initialize(number, members, nearest = members)
      @number = number
      @members = members
      @nearest = nearest
    end

    def prototype = @nearest.first || members.first

    def inspect = "#<#{self.class} #{number}>"
  end
end
