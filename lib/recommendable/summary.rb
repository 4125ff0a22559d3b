# frozen_string_literal: true

module Recommendable
  # A build in a few lines of text.
  class Summary
    REASONS = { null_key: "with a NULL key", no_score: "with no usable score", orphaned: "of missing records" }.freeze

    def self.number(count) = ActiveSupport::NumberHelper.number_to_delimited(count, delimiter: ",")

    def self.reasons(counts)
      REASONS.filter_map { |reason, words| "#{number(counts[reason])} #{words}" if counts.fetch(reason, 0).positive? }
    end

    def initialize(build)
      @build = build
    end

    def lines = [ratings, *scores, skipped, *lists, timings]

    def skipped
      reasons = Summary.reasons(@build.counts)
      "skipped #{number(@build.skipped.values.sum)} rows#{": " if reasons.any?}#{reasons.join(", ")}"
    end

    def lists
      return "no ratings, so every list is empty" if @build.empty?

      @build.lists.compact.flat_map do |part, count|
        stored = "#{number(count)} #{"list".pluralize(count)}#{search(@build.searches[part])}"
        ["#{part}: #{count.zero? ? "nothing in common, so every list is empty" : stored}", *listless(part, count)]
      end
    end

    def scores
      return if @build.ratings.zero? || @build.scale.nil?
      return "no scores, so each rating is a like" unless @build.definition[:score]

      "read the scores as #{meaning(@build.scale)}"
    end

    private

    def ratings
      users, items, duplicates = @build.counts.values_at(:users, :items, :duplicates).map { number(_1) }
      merged = ", after merging #{duplicates} repeated rows" unless duplicates == "0"
      "read #{number(@build.ratings)} ratings of #{items} items by #{users} users#{merged}"
    end

    def meaning(scale)
      figures = scale.slice(:low, :high, :neutral, :typical).transform_values { |figure| format("%g", figure) }
      case scale[:kind]
      in :amounts then "amounts: #{figures[:typical]} is typical, and more counts a little more"
      in :faded then "amounts that fade: #{figures[:typical]} is fresh, and less counts as much less"
      in :opinions
        unrated = ", and #{format("%g", scale[:unrated].last)} or less is not rated" if scale[:unrated]
        "opinions from #{figures[:low]} to #{figures[:high]}: above #{figures[:neutral]} is a like#{unrated}"
      end
    end

    # How many records have no similar list, and why.
    def listless(part, lists)
      side = Parts.side(part)
      missing = @build.counts.fetch(side, 0) - lists
      return unless Parts::SIMILAR.include?(part) && missing.positive? && @build.details[:too_few]

      "no list for #{number(missing)} #{side.to_s.singularize.pluralize(missing)}: #{causes(side, missing).join(", ")}"
    end

    def causes(side, missing)
      least = Integer(@build.options[:min_overlap])
      return ["too little in common with any other, by ratings or content"] if side == :items && @build.definition[:content]

      unrated = @build.details.dig(:health, side).first
      too_few = @build.details.dig(:too_few, side)
      raters = (side == :items ? "fan" : "liked item").pluralize(least)
      causes = {
        "with no ratings" => unrated,
        "with fewer ratings than min_overlap: #{least}" => too_few,
        "with no #{least} #{raters} in common with another, or no score above min_score:" => missing - unrated - too_few
      }
      causes.filter_map { |cause, count| "#{number(count)} #{cause}" if count.positive? }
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
