# frozen_string_literal: true

module Recommendable
  # A build in a few lines of text.
  class Summary
    REASONS = { null_key: "with a NULL key", no_score: "with no usable score", orphaned: "of missing records" }.freeze

    def self.number(count) = ActiveSupport::NumberHelper.number_to_delimited(count, delimiter: ",")

    def initialize(build)
      @build = build
    end

    def lines = [ratings, skipped, *lists, timings]

    def skipped
      reasons = @build.skipped.filter_map { |reason, count| "#{number(count)} #{REASONS[reason]}" if count.positive? }
      "skipped #{number(@build.skipped.values.sum)} rows#{": " if reasons.any?}#{reasons.join(", ")}"
    end

    def lists
      return "no ratings, so every list is empty" if @build.empty?

      @build.lists.compact.map do |part, count|
        next "#{part}: nothing in common, so every list is empty" if count.zero?

        "#{part}: #{number(count)} #{"list".pluralize(count)}#{search(@build.searches[part])}"
      end
    end

    private

    def ratings
      users, items, duplicates = @build.counts.values_at(:users, :items, :duplicates).map { number(_1) }
      merged = ", after merging #{duplicates} repeated rows" unless duplicates == "0"
      "read #{number(@build.ratings)} ratings of #{items} items by #{users} users#{merged}"
    end

    def search(search)
      ", by a partitioned search with #{(search[:recall] * 100).floor}% recall" if search in { search: "partitioned" }
    end

    def timings
      phases = @build.timings.map { |phase, seconds| "#{phase} #{format("%.2f", seconds)} s" }
      "took #{format("%.2f", @build.timings.values.sum)} s: #{phases.join(", ")}"
    end

    def number(count) = Summary.number(count)
  end
end
