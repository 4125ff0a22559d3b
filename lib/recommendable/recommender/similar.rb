# frozen_string_literal: true

module Recommendable
  class Recommender
    # Reads of the stored neighbors.
    module Similar
      private

      def similar_items(item, tenant: nil) = similar(:similar_items, chain.items, item, tenant)

      def similar_users(user, tenant: nil) = similar(:similar_users, chain.users, user, tenant)

      def similar(part, side, subject, tenant)
        tenant = tenancy.of(subject, tenant)
        ranking = rankings(part, side, [subject], tenant).first
        ranking.relation(visible(side, part, subject, tenant), limit)
      end

      def similar_items_for(klass, items, limit: self.limit, tenant: nil)
        Check.one(:limit, limit, RULES[:limit])
        side = chain.items
        items = items.to_a.each { Check.one(:items, _1, { "#{side.model} records" => side.model }) }
        found = items.group_by { tenancy.of(_1, tenant) }.flat_map do |its_tenant, group|
          scopes = group.map { visible(side, :similar_items, _1, its_tenant, klass.all) }
          group.zip(Ranking.load_all(rankings(:similar_items, side, group, its_tenant), scopes, limit))
        end
        found.to_h.slice(*items)
      end

      def rankings(part, side, subjects, tenant)
        require_part(part)
        store = store(tenant)
        keys = subjects.map { side.key_of(_1) }
        lists = store.lists.fetch(part, keys.compact)
        log_absence(store, part, keys.first) if lists.empty?
        keys.map { |key| Ranking.unpack(lists[Store::Lists.key(key)], side, :similar_score) }
      end
    end
  end
end
