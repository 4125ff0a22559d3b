# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

OPTIONS = {
  "ratings" => { build: :predictions },
  # The same objective as implicit's with an alpha of 11.
  "als" => { algorithm: :als, factors: 64, iterations: 5, confidence: 10, regularization: 0.01 },
  "ridge" => {}
}.freeze

name, *paths = ARGV
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
train, test = paths.map { Recommendable::Dataset.read(_1, **(name == "als" ? { score: false } : {})) }
model, figures = Measure.best { train.fit(**OPTIONS.fetch(name)) }
abort "user 1 gets nothing" if name != "ratings" && model.recommend(1, fallback: false).empty?

result = Recommendable.evaluate(train:, test:, **OPTIONS[name].except(:build)) if test
Measure.report(quality: result && (name == "ratings" ? result.rmse : result.ndcg), **figures)
