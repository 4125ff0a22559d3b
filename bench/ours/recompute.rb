# frozen_string_literal: true

require_relative "../lib/app"
require_relative "../lib/measure"

User.acts_as_recommendable :books, score: :stars, build: ARGV.map(&:to_sym).presence
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
builds, figures = Measure.best(patience: 2) { Recommendable.recompute }
abort "book 1 has no neighbors" if Book.find(1).similar_books.empty?
Measure.report(ratings: builds.first.ratings, timings: builds.first.timings, lists: builds.first.lists, **figures)
