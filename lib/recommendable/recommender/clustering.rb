# frozen_string_literal: true

module Recommendable
  class Recommender
    # Reads of the stored vectors and clusters.
    module Clustering
      VECTORS_AT_A_TIME = 500

      private

      def taste_vector(record, tenant: nil)
        part, side = embedded(:vectors, record.class)
        lists = fetch(part, side, [*side.key_of(record)], tenancy.of(record, tenant))
        lists.values.first&.then { Native.unpack(_1).last }
      end

      # Pairs of a key and a vector, for the records that still exist within the class's scope.
      def taste_vectors(klass, tenant: nil)
        part, side = embedded(:vectors, klass)
        tenant, shard = tenancy.of(nil, tenant), klass.current_shard
        scope = tenancy.narrow(klass.all, tenant).except(:order, :limit, :offset)
        Enumerator.new do |all|
          Target.on_shard((shard unless shard == klass.current_shard)) do
            store(tenant).lists.each_page(part, VECTORS_AT_A_TIME) { vectors(_1, side, scope).each(&all) }
          end
        end
      end

      def vectors(lists, side, scope)
        vectors = lists.to_h { |key, list| [side.stored_key(key), Native.unpack(list).last] }
        vectors.slice(*scope.where(side.key => vectors.keys).pluck(side.key).sort).to_a
      end

      def taste_cluster(record, tenant: nil)
        part, side = embedded(:clusters, record.class)
        tenant = tenancy.of(record, tenant)
        found = from_store(part, side, tenant) do |store|
          store.consistently do |token|
            number = store.lists.fetch(part, [*side.key_of(record)], token:).values.map { Native.unpack(_1).dig(0, 0) }
            store.lists.fetch(Store::Lists.members(part), number, token:).presence
          end
        end
        clusters(found.to_h, side, visible(side, side.list, record, tenant)).first
      end

      def taste_clusters(klass, tenant: nil)
        part, side = embedded(:clusters, klass)
        tenant = tenancy.of(nil, tenant)
        members = from_store(part, side, tenant) { _1.lists.page(Store::Lists.members(part), token: nil).presence }
        clusters(members.to_h, side, visible(side, side.list, nil, tenant, klass.all))
      end

      def clusters(members, side, scope)
        members.transform_keys(&:to_i).sort.map do |number, list|
          ranking = Ranking.unpack(list, side, :similar_score)
          Cluster.new(number, ranking.relation(scope, nil), ranking.head.relation(scope, nil))
        end
      end

      # The part and the side. Where users are also the items, they are taken as users.
      def embedded(kind, klass)
        side = users && klass <= model ? users : items
        part = :"#{side.name.to_s.singularize}_#{kind}"
        return [part, side] if parts.include?(part)

        option = kind == :vectors ? "vectors: true" : "clusters: #{Options::CLUSTERS}"
        explaining { raise OptionError, "#{part} are not built. Add #{option}, or name them in build:, and recompute" }
      end
    end
  end
end
