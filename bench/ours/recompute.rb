# frozen_string_literal: true

require_relative "../lib/app"
require "active_support/core_ext/hash/deep_transform_values"
require_relative "../lib/measure"

# Takes the macro's options as JSON.
options = JSON.parse(ARGV.first, symbolize_names: true).deep_transform_values { _1.is_a?(String) ? _1.to_sym : _1 }
User.acts_as_recommendable :books, score: :stars, **options
builds, figures = Measure.best(patience: 2) { Recommendable.recompute }
scores = Book.first.similar_books.map(&:similar_score)
abort "the first book has no neighbors" if scores.empty?
Measure.report(**builds.first.details.slice(:timings, :lists), ratings: builds.first.ratings, scores:, **figures)
