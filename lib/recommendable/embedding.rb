# frozen_string_literal: true

module Recommendable
  # A Dataset's truncated SVD: a vector for each user and item, and clusters of them.
  class Embedding
    SEED = { seed: 0..(2**63) }.freeze
    RULES = { factors: 1..512, **Options::SIMILARITY.slice(:min_overlap), **SEED }.freeze

    def initialize(dataset, options)
      Check.all(options, RULES)
      @settings = Options.settings(dataset.scoring, scored: true).merge(options)
      @native = Fitter.open(dataset.native, @settings, &:embedding)
    end

    def singular_values = @native.singular_values

    # Nil for an id with no ratings.
    def item_vector(id) = @native.vector(:items, id)

    def user_vector(id) = @native.vector(:users, id)

    def item_clusters(count, **options) = clusters(:items, { clusters: count, **options })

    def user_clusters(count, **options) = clusters(:users, { clusters: count, **options })

    def inspect = "#<#{self.class} factors: #{@settings[:factors]}>"

    private

    def clusters(side, options)
      Check.all(options, { **Options::EMBEDDING.slice(:clusters), **SEED })
      Clusters.new(*@native.clusters(side, Options.native(@settings.merge(options))))
    end
  end
end
