# frozen_string_literal: true

module Recommendable
  module Options
    # What a build can hold.
    module Parts
      SIMILAR = %i[similar_items similar_users].freeze
      VECTORS = %i[item_vectors user_vectors].freeze
      CLUSTERS = %i[item_clusters user_clusters].freeze
      ALL = [*SIMILAR, :recommendations, :predictions, *VECTORS, *CLUSTERS].freeze

      RULE = {
        "some of #{ALL.inspect}" => lambda do |parts|
          Array(parts).each { |part| Rule.check(:build, part, ALL) }
          Array(parts).any?
        end
      }.freeze

      # Whose lists a part holds: those of the :users or of the :items.
      def self.side(part) = part.match?(/user/) ? :users : :items
    end
  end
end
