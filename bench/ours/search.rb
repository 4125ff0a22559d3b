# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
data = Recommendable::Dataset.read(ARGV.first)
found, partitioned = Measure.best { data.similar_users(search: :partitioned) }
truth, exact = Measure.best { data.similar_users(search: :exact) }

recalls = truth.map do |id, list|
  listed, best = found[id], list.first(10)
  abort "#{id} has an inexact score" unless listed.select { _1.last > list.last.last }.all? { list.include?(_1) }
  (listed.first(10) & best).size.fdiv(best.size)
end
Measure.report(partitioned:, exact:, search: found.search, reported: found.recall, recall: recalls.sum / recalls.size)
