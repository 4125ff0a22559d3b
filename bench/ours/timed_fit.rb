# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
once = { patience: 0 }
data, read = Measure.best(**once) { Recommendable::Dataset.read(ARGV.first) }
timeless = Measure.best(**once) { data.fit(recency: false, trend: false, repeats: false).time }.last
model, timed = Measure.best(**once) { data.fit }
abort "user 1 gets nothing" if model.recommend(1, fallback: false).empty?

recencies = model.time.values_at(:returning, :visiting).map { _1[:recency] }
Measure.report(ratings: data.size, read:, timeless:, timed:, recencies:)
