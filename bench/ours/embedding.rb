# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

# Leaves the users' vectors in a file, for the peer to cluster.
path, vectors = ARGV
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
data = Recommendable::Dataset.read(path)
embedding, svd = Measure.best(patience: 2) { data.svd(factors: 64) }
clusters, kmeans = Measure.best(patience: 2) { embedding.user_clusters(20) }
File.binwrite(vectors, clusters.flat_map(&:members).flat_map { embedding.user_vector(_1) }.pack("e*"))
Measure.report(svd:, kmeans:, values: embedding.singular_values, inertia: clusters.inertia)
