# frozen_string_literal: true

require "recommendable"
require_relative "../lib/measure"

Recommendable.config.threads = Integer(ENV.fetch("THREADS"))
dataset = Recommendable::Dataset.read(ARGV.first)
lists, figures = Measure.best { dataset.similar_users }
abort "the search was not exact, or found nothing" unless lists.search == :exact && lists.size.positive?
Measure.report(**figures)
