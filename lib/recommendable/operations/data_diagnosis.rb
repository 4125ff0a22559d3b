# frozen_string_literal: true

module Recommendable
  module Operations
    # Whether a build had enough ratings, and what to do if not.
    class DataDiagnosis
      # +spread+ counts the records with 0 ratings, with 1, with 2 to 3, with 4 to 7, and so on.
      Finding = Struct.new(:title, :figure, :share, :worrying, :advice, :spread, keyword_init: true) do
        def to_s = "#{title.downcase}: #{figure}#{". #{advice}" if worrying}"
      end

      # The bins of a spread that hold fewer than 4 ratings.
      FEW_BINS = 3

      ADVICE = {
        users: "Users with so few get mostly popular items. Add signals such as views, or ask for " \
               "favorites.",
        items: "Items with so few are hard to place. Blend in their text or tags, or add signals such as " \
               "views.",
        lonely: "No other item's ratings go with theirs. Blend in their text or tags, or add signals.",
        one_rater: "Such a list can reveal one person's taste. Remove min_overlap: 1, and blend in content."
      }.freeze

      def initialize(build)
        @build = build
        @figures = build.details.fetch(:health, {})
      end

      def findings
        lists = @build.lists[:similar_items]
        lonely = @build.counts[:items] - lists if lists
        [
          ratings_per(:users),
          ratings_per(:items),
          share_of_items(:lonely, "Items with no neighbors", lonely),
          share_of_items(:one_rater, "Items whose best neighbor rests on one rater", @figures[:one_rater])
        ].compact
      end

      private

      def ratings_per(side)
        spread = @figures[side]
        return unless spread && @build.ratings.positive?

        share = spread.first(FEW_BINS).sum.fdiv(spread.sum)
        average = @build.ratings.fdiv(spread.sum).round(1)
        title = "Ratings per #{side.to_s.singularize}"
        figure = "#{average} on average, and #{percent(share)} have under 4"
        Finding.new(title:, figure:, share:, worrying: share > 0.5, advice: ADVICE[side], spread:)
      end

      def share_of_items(name, title, count)
        return unless count && @build.counts[:items].positive?

        share = count.fdiv(@build.counts[:items])
        figure = "#{Wording.number(count)} (#{percent(share)})"
        Finding.new(title:, figure:, share:, worrying: share > 0.2, advice: ADVICE[name])
      end

      def percent(share) = "#{(share * 100).round}%"
    end
  end
end
