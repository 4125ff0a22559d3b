# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Takes out of a tenant's build the figures that are about a table which all tenants share.
    class OwnFigures
      # Rows are counted as they are read, before those of other tenants' items are dropped.
      COUNTED_ON_READING = %i[null_key no_score orphaned guests].freeze

      def initialize(target)
        @schema = target.schema
        @tenancy = target.tenancy
      end

      def of(build)
        return build unless @tenancy.column

        details = build.details.deep_dup
        @schema.entities.each { |entity| keep_rated(details, entity.side) if shared?(entity) }
        details[:counts]&.except!(*COUNTED_ON_READING) unless own_rows?
        Store::Build.new(**build.to_h, details:)
      end

      def shared?(entity) = !@tenancy.column.nil? && !@tenancy.divides?(entity.model)

      private

      # A shared record is the tenant's if it is in their ratings.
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

      def own_rows?
        return true if @tenancy.divides?(@schema.definition.model)

        @schema.chains.all? do |chain|
          between = chain.steps.map(&:klass) - [@schema.item_model]
          between.any? { |model| @tenancy.divides?(model) }
        end
      end
    end
  end
end
