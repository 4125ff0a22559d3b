# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

path, scores, *sample = ARGV
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
dataset = Recommendable::Dataset.read(path, **(scores == "none" ? { score: false } : {}))
# The peers have no least overlap.
options = { metric: :cosine, neighbors: 100, min_overlap: 1 }
lists, figures = Measure.best { dataset.similar_items(**options) }
if Recommendable::Native.simd_paths.drop(1).include?(:avx2)
  Recommendable.config.simd = :avx2
  figures[:avx2] = Measure.best(patience: 1) { dataset.similar_items(**options) }.last[:seconds]
end
Measure.report(scores: sample.map { lists[Integer(_1)].map(&:last) }, **figures)
