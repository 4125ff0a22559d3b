# frozen_string_literal: true

module Recommendable
  module Operations
    # What a build read and stored, in a few lines of text.
    class BuildSummary
      def initialize(build)
        @build = build
      end

      def lines = [ratings, *scores, skipped, *lists, *TimeSummary.new(@build).lines, timings]

      def scores
        return if @build.ratings.zero? || @build.scale.nil?
        return "no scores, so each rating is a like" unless @build.definition[:score]

        "read the scores as #{meaning(@build.scale)}"
      end

      def skipped
        reasons = Store::Build.skip_reasons(@build.counts)
        rows = "skipped #{Wording.count(@build.skipped.values.sum, "row")}"
        reasons.any? ? "#{rows}: #{reasons.join(", ")}" : rows
      end

      def lists
        return ["no ratings, so every list is empty"] if @build.empty? && !content?

        @build.lists.compact.flat_map do |part, count|
          ["#{part}: #{stored(part, count)}", *listless(part, count)]
        end
      end

      private

      # The number of users or of items is missing where OwnFigures could not tell a tenant's share of it.
      def ratings
        users, items, duplicates, guests = @build.counts.values_at(:users, :items, :duplicates, :guests)
        line = "read #{Wording.count(@build.ratings, "rating")}"
        line += " of #{Wording.count(items, "item")}" if items
        line += " by #{Wording.count(users, "user")}" if users
        line += " and #{Wording.count(guests, "guest")}" if guests
        line += ", after merging #{Wording.count(duplicates, "repeated row")}" if duplicates.positive?
        line
      end

      def meaning(scale)
        case scale[:kind]
        in :amounts then format("amounts: %<typical>g is typical, and more counts a little more", scale)
        in :faded then format("amounts that fade: %<typical>g is fresh, and less counts as much less", scale)
        in :opinions then opinions(scale)
        end
      end

      def opinions(scale)
        line = format("opinions from %<low>g to %<high>g: above %<neutral>g is a like", scale)
        found_unrated_zeros?(scale) ? "#{line}, and 0 means picked but not rated" : line
      end

      # Every scale of stars also sets -1 aside, and a range: sets 0 aside, whether or not any row has them.
      def found_unrated_zeros?(scale)
        _least, greatest = scale[:unrated]
        greatest&.zero? && @build.options[:range].nil?
      end

      def stored(part, count)
        return "nothing in common, so every list is empty" if count.zero?

        lists = Wording.count(count, "list")
        search = @build.searches[part]
        return lists unless search && search[:search] == "partitioned"

        "#{lists}, by a partitioned search with #{(search[:recall] * 100).floor}% recall"
      end

      # How many records have no similar list, and why.
      def listless(part, lists)
        side = Options::Parts.side(part)
        missing = @build.counts.fetch(side, 0) - lists
        return unless Options::Parts::SIMILAR.include?(part) && missing.positive? && @build.details[:too_few]

        "no list for #{Wording.count(missing, side.to_s.singularize)}: #{causes(side, missing).join(", ")}"
      end

      def causes(side, missing)
        return ["too little in common with any other, by ratings or content"] if side == :items && content?

        least = Integer(@build.options[:min_overlap])
        unrated = @build.details.dig(:health, side).first
        too_few = @build.details.dig(:too_few, side)
        causes = {
          "with no ratings" => unrated,
          "with fewer ratings than min_overlap: #{least}" => too_few,
          too_little_in_common(side, least) => missing - unrated - too_few
        }
        causes.filter_map { |cause, count| "#{Wording.number(count)} #{cause}" if count.positive? }
      end

      def too_little_in_common(side, least)
        noun = side == :items ? "fan" : "liked item"
        shared = least == 1 ? "no #{noun}" : "fewer than #{Wording.count(least, noun)}"
        "with #{shared} in common with any other that is like them"
      end

      def content? = @build.definition.key?(:content)

      def timings
        phases = @build.timings.map { |phase, seconds| "#{phase} #{format("%.2f", seconds)} s" }
        "took #{format("%.2f", @build.timings.values.sum)} s: #{phases.join(", ")}"
      end
    end
  end
end
