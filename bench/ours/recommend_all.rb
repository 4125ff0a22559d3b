# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
model = Recommendable::Dataset.read(ARGV.first).fit
lists, figures = Measure.best { model.recommend_all(1..10_000) }
abort "a list differs from a single read" unless [1, 77, 10_000].all? { lists[_1] == model.recommend(_1) }
Measure.report(**figures)
