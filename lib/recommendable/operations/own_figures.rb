# frozen_string_literal: true

module Recommendable
  module Operations
    # A tenant's build, as reports show it. A build counts every user and item that it could have read, so
    # where all tenants share one of those tables, its totals are those of the whole platform.
    class OwnFigures
      def initialize(target)
        @schema = target.schema
        @tenancy = target.tenancy
      end

      def of(build)
        return build unless @tenancy.column

        details = build.details.deep_dup
        @schema.entities.each { |entity| keep_rated(details, entity.side) if @tenancy.shared?(entity) }
        Store::Build.new(**build.to_h, details:)
      end

      private

      # A shared record is the tenant's if it is in their ratings. The first bin of a spread has the others.
      def keep_rated(details, side)
        spread = details.dig(:health, side)
        if spread
          spread[0] = 0
          details[:counts][side] = spread.sum
        else
          details[:counts]&.delete(side)
        end
        forget_lists(details, side) if spread.nil? || (side == :items && details.dig(:definition, :content))
      end

      # Content gives lists to the whole catalogue, so their number tells its size.
      def forget_lists(details, side)
        details[:lists] = details[:lists].to_h do |part, count|
          [part, (count unless Options::Parts.side(part) == side)]
        end
        details[:health]&.delete(:one_rater)
      end
    end
  end
end
