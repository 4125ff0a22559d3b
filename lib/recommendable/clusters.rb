# frozen_string_literal: true

module Recommendable
  # The clusters of a Dataset's users or items, largest first.
  class Clusters
    include Enumerable

    # The sum of squared distances from the members' unit vectors to their centres.
    attr_reader :inertia

    def initialize(assignments, members, inertia)
      @assignments = assignments
      @clusters = members.ids.map { Cluster.new(_1, members[_1].map(&:first)) }
      @inertia = inertia
    end

    # Nil for an id with no vector.
    def of(id) = @assignments[id].first&.then { |number, _| @clusters[number] }

    def each(&block) = @clusters.each(&block)

    def size = @clusters.size

    def inspect = "#<#{self.class} size: #{size}>"
  end
end
