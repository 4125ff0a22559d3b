# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

kind, path = ARGV
Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
texts = File.readlines(path, chomp: true).each_with_index.to_h { |text, id| [id, text] }
lists, figures = Measure.best(patience: 1) { Recommendable::Content.new(kind.to_sym => texts).similar_items }
Measure.report(scores: Array.new(100) { lists[_1].first(10).map(&:last) }, **figures)
