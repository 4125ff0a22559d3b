# frozen_string_literal: true

module Recommendable
  module Operations
    # Each user's recommendations as they are now: rows of the user's record, an item and a score, best first,
    # after a tenant if there are tenants.
    class RecommendationsExport < Export
      def initialize(definition, tenant: Target::ALL_TENANTS, limit: definition.settings.limit)
        super(definition, :recommendations, tenant:)
        @limit = limit
      end

      def key_columns = { "record" => @schema.users, "item" => @schema.items }

      private

      def built? = super && !@definition.content_alone?

      def each_page(target, _token)
        users = target.source.records(@definition.model)
        users.find_in_batches(batch_size: Reads::ListReader::SUBJECTS_AT_A_TIME) do |batch|
          lists = Preview.during { recommend(target, batch) }
          yield(lists.flat_map { |user, items| items.map { |item| row(user, item) } })
        end
      end

      def recommend(target, users)
        options = { limit: @limit, tenant: target.store.tenant }
        Reads.call(@definition, :recommended_items_for, @definition.model, users, **options)
      end

      def row(user, item)
        [@schema.users.key_of(user), @schema.items.key_of(item), item.recommendation_score.round(7)]
      end
    end
  end
end
