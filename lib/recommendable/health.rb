# frozen_string_literal: true

module Recommendable
  # Whether a build had enough ratings, and what to do if not.
  class Health
    # +spread+ counts the records with 0 ratings, with 1, with 2 to 3, with 4 to 7, and so on.
    Finding = Struct.new(:title, :figure, :share, :worrying, :advice, :spread) do
      def to_s = "#{title.downcase}: #{figure}#{". #{advice}" if worrying}"
    end

    # Fewer than 4 ratings.
    FEW_BINS = 3
    ADVICE = {
      users: "Users with so few get mostly popular items. Add signals such as views, or ask new users for favorites.",
      items: "Items with so few are hard to place. Blend in their text or tags, or add signals such as views.",
      lonely: "No other item's ratings go with theirs. Blend in their text or tags, or add signals such as views.",
      one_rater: "Such a list can reveal one person's taste. Remove min_overlap: 1, and blend in content instead."
    }.freeze

    def initialize(build)
      @build = build
      @figures = build.details.fetch(:health, {})
    end

    def findings
      lists = @build.lists[:similar_items]
      [
        *(%i[users items].map { spread(_1) } if @build.ratings.positive?),
        share(:lonely, "Items with no neighbors", lists && (@build.counts[:items] - lists)),
        share(:one_rater, "Items whose best neighbor rests on one rater", @figures[:one_rater])
      ].compact
    end

    private

    def spread(side)
      spread = @figures[side] or return
      few = spread.first(FEW_BINS).sum.fdiv(spread.sum)
      figure = "#{@build.ratings.fdiv(spread.sum).round(1)} on average, and #{percent(few)} have under 4"
      Finding.new("Ratings per #{side.to_s.singularize}", figure, few, few > 0.5, ADVICE[side], spread)
    end

    def share(name, title, count)
      return unless count && @build.counts[:items].positive?

      share = count.fdiv(@build.counts[:items])
      Finding.new(title, "#{Summary.number(count)} (#{percent(share)})", share, share > 0.2, ADVICE[name])
    end

    def percent(share) = "#{(share * 100).round}%"
  end
end
