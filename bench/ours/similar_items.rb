# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

path, *sample = ARGV
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
dataset = Recommendable::Dataset.read(path)
lists, figures = Measure.best { dataset.similar_items(metric: :cosine, neighbors: 100) }
if Recommendable::Native.simd_paths.include?(:avx2)
  Recommendable.config.simd = :avx2
  figures[:avx2] = Measure.best(patience: 1) { dataset.similar_items(metric: :cosine, neighbors: 100) }.last[:seconds]
end
Measure.report(scores: sample.map { lists[Integer(_1)].map(&:last) }, **figures)
