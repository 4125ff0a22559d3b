# frozen_string_literal: true

module Recommendable
  # A Dataset's truncated SVD: a vector for each user and item, and clusters of them.
  class Embedding
    def initialize(dataset, settings)
      @settings = settings
      @native = Fitting::Fitter.open(dataset, settings, &:embedding)
    end

    def singular_values = @native.singular_values

    # Returns nil for an id with too few ratings.
    def item_vector(id) = @native.vector(:items, id)

    def user_vector(id) = @native.vector(:users, id)

    def item_clusters(count, **options) = clusters(:items, clusters: count, **options)

    def user_clusters(count, **options) = clusters(:users, clusters: count, **options)

    def inspect = "#<#{self.class} factors: #{@settings.factors}>"

    private

    def clusters(side, **options)
      Options.check(options, :macro, :svd, only: %i[clusters seed])
      assignments, members, inertia = @native.clusters(side, @settings.with(**options).to_native)
      Clusters.new(assignments, members, inertia)
    end
  end
end
