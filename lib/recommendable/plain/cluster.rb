# frozen_string_literal: true

module Recommendable
  # Users or items of like taste.
  class Cluster
    # The members are in order from the center out. They are a relation, or the ids of a Dataset.
    attr_reader :number, :members

    # The prototype is looked for among the +nearest+ few members first, which is quicker.
    def initialize(number, members, nearest = members)
      @number = number
      @members = members
      @nearest = nearest
    end

    def prototype = @nearest.first || members.first

    def inspect = "#<#{self.class} #{number}>"
  end
end
