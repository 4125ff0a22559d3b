# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

THREADS = Integer(ENV.fetch("THREADS"))

def time(dataset, metric: :cosine, threads: THREADS, simd: Recommendable::Native.simd_paths.first, **options)
  Recommendable.config.threads = threads
  Recommendable.config.simd = simd
  Measure.best(patience: 2) { dataset.similar_items(metric:, min_overlap: 1, **options) }.last[:seconds]
end

stars = Recommendable::Dataset.read(ARGV.first)
metrics = Recommendable::Options.rule(:similarity, :metric)
seconds = metrics.to_h { [_1, time(stars, metric: _1)] }
(metrics - %i[jaccard weighted_pearson]).each do
  seconds["#{_1}, missing: :ignore"] = time(stars, metric: _1, missing: :ignore)
end
seconds["cosine, 1 thread"] = time(stars, threads: 1)
Recommendable::Native.simd_paths.drop(1).each { seconds["cosine, #{_1}"] = time(stars, simd: _1) }

random = Random.new(1)
jittered = File.foreach(ARGV.first).lazy.map { |line| line.split(",").map(&:to_i).tap { _1[2] += random.rand } }
seconds["cosine, continuous scores"] = time(Recommendable::Dataset.new(jittered))
Measure.report(**seconds)
