# frozen_string_literal: true

module Recommendable
  class Recommender
    # Reads of neighbors: those that are stored, or those that the rows give now.
    module Similar
      SETTLED_RATINGS = 1000

      private

      def similar_items(item, **request) = similar(items, item, **request)

      def similar_users(user, **request) = similar(users, user, **request)

      def item_similarity(item, other, tenant: nil) = similarity(items, item, other, tenant)

      def user_similarity(user, other, tenant: nil) = similarity(users, user, other, tenant)

      def similar(side, subject, tenant: nil, live: false)
        tenant = tenancy.of(subject, tenant)
        live = Check.one(:live, live, [true, false])
        ranking = live ? live_ranking(side, subject, tenant) : rankings(side.list, side, [subject], tenant).first
        ranking.relation(visible(side, side.list, subject, tenant), limit)
      end

      def live_ranking(side, subject, tenant)
        list = side.key_of(subject)&.then { |key| live(side, tenant) { _1.neighbors(key) } }.to_a
        Ranking.new(list.map(&:first), list.map(&:last), side, :similar_score)
      end

      def similarity(side, subject, other, tenant)
        tenant = tenancy.of(subject, tenant)
        keys = side.keys_of([subject, other])
        return 0.0 unless keys.all?

        keys.uniq.one? ? 1.0 : live(side, tenant) { _1.similarity(*keys) }
      end

      def live(side, tenant)
        explaining { yield Source::Neighborhood.new(Source.new(self, tenant), side, scale: built_scale(tenant)) }
      end

      # Live lists read scores as the stored ones did. A small build is soon outgrown, and its rows are quick to read.
      def built_scale(tenant)
        build = store(tenant).builds.active if settings[:by_weight]
        return unless build && build.ratings >= SETTLED_RATINGS && fingerprint.same_scores?(build)

        build.scale if build.options[:range] == fingerprint.options[:range]
      rescue NotInstalledError
        nil
      end

      def similar_items_for(klass, given, limit: self.limit, tenant: nil)
        Check.one(:limit, limit, Options::OUTPUT[:limit])
        side = items
        given = given.to_a.each { Check.one(:items, _1, { "#{side.model} records" => side.model }) }
        found = given.group_by { tenancy.of(_1, tenant) }.flat_map do |its_tenant, group|
          scopes = group.map { visible(side, :similar_items, _1, its_tenant, klass.all) }
          group.zip(Ranking.load_all(rankings(:similar_items, side, group, its_tenant), scopes, limit))
        end
        found.to_h.slice(*given)
      end

      def rankings(part, side, subjects, tenant)
        require_part(part)
        keys = subjects.map { side.key_of(_1) }
        lists = fetch(part, side, keys.compact, tenant)
        keys.map { |key| Ranking.unpack(lists[Store::Lists.key(key)], side, :similar_score) }
      end
    end
  end
end
