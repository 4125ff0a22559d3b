# frozen_string_literal: true

module Recommendable
  # Each record's neighbors, kept in native memory until they are asked for.
  class Lists
    include Enumerable

    def initialize(native, recall = nil)
      @native = native
      @recall = recall
    end

    # Which search ran, and the share of each record's true best ten that it found, as measured on a sample.
    def search = @recall ? :partitioned : :exact

    def recall = @recall || 1.0

    # Returns [[id, score], ...], best first. An unknown id has no neighbors.
    def [](id) = @native[id]

    # Yields each id that has neighbors, with its list.
    def each
      return enum_for(:each) { size } unless block_given?

      @native.ids.each { |id| yield [id, self[id]] }
      self
    end

    def size = @native.size

    def inspect = "#<#{self.class} size: #{size}>"
  end
end
