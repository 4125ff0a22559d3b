# frozen_string_literal: true

module Recommendable
  class Recommender
    # Reads of the stored vectors and clusters.
    module Clustering
      VECTORS_AT_A_TIME = 500

      private

      def taste_vector(record, tenant: nil)
        part, side = embedded(:vectors, record.class)
        store(tenancy.of(record, tenant)).lists.fetch(part, [*side.key_of(record)]).values.first&.then { Native.unpack(_1).last }
      end

      # Pairs of a key and a vector, for the records that still exist within the class's scope.
      def taste_vectors(klass, tenant: nil)
        part, side = embedded(:vectors, klass)
        tenant = tenancy.of(nil, tenant)
        scope = tenancy.narrow(klass.all, tenant).except(:order, :limit, :offset)
        Enumerator.new do |vectors|
          store(tenant).lists.each_page(part, VECTORS_AT_A_TIME) do |lists|
            keys = scope.where(side.key => lists.keys.map { side.stored_key(_1) }).distinct.pluck(side.key)
            keys.sort.each { vectors << [_1, Native.unpack(lists.fetch(Store::Lists.key(_1))).last] }
          end
        end
      end

      def taste_cluster(record, tenant: nil)
        part, side = embedded(:clusters, record.class)
        tenant = tenancy.of(record, tenant)
        store = store(tenant)
        store.consistently do |token|
          number = store.lists.fetch(part, [*side.key_of(record)], token:).values.flat_map { Native.unpack(_1).first }
          members = store.lists.fetch(Store::Lists.members(part), number, token:)
          clusters(members, side, visible(side, side.list, record, tenant)).first
        end
      end

      def taste_clusters(klass, tenant: nil) = all_clusters(klass, embedded(:clusters, klass).last, tenant:)

      def all_clusters(klass, side, tenant:)
        part = side.part(:clusters)
        tenant = tenancy.of(nil, tenant)
        members = store(tenant).lists.page(Store::Lists.members(part), token: nil)
        clusters(members, side, visible(side, side.list, nil, tenant, klass.all))
      end

      def clusters(members, side, scope)
        members.map { |number, list| Cluster.new(number.to_i, Ranking.unpack(list, side, :similar_score).relation(scope, nil)) }
               .sort_by(&:number)
      end

      # Where users are also the items, they are taken as users.
      def embedded(kind, klass)
        side = users && klass <= model ? users : items
        part = side.part(kind)
        return [part, side] if parts.include?(part)

        option = kind == :vectors ? "vectors: true" : "clusters: #{Options::CLUSTERS}"
        explaining { raise OptionError, "#{part} are not built. Add #{option}, or name them in build:, and recompute" }
      end
    end
  end
end
