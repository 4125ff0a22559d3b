# frozen_string_literal: true

module Recommendable
  # The clusters of a Dataset's users or items, largest first.
  class Clusters
    include Enumerable

    # The sum of squared distances from the members' unit vectors to their centers.
    attr_reader :inertia

    def initialize(assignments, members, inertia)
      @assignments = assignments
      @clusters = members.ids.map { |number| Cluster.new(number, members[number].map(&:first)) }
      @inertia = inertia
    end

    # Returns nil for an id with no vector.
    def of(id)
      number, _cosine = @assignments[id].first
      @clusters[number] if number
    end

    def each(&block) = @clusters.each(&block)

    def size = @clusters.size

    def inspect = "#<#{self.class} size: #{size}>"
  end
end
