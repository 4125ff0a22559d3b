# frozen_string_literal: true

module Recommendable
  module Reads
    # The stored vectors and clusters. Where users are also the items, they are taken as users.
    class Tastes < Reader
      VECTORS_AT_A_TIME = 500
      NEAREST = 100

      def taste_vector(record)
        entity = entity_of(record.class)
        part = part_of(entity, :vectors)
        key = entity.key_of(record)
        lists = from_store(target_of(record), part, key:) { |store| store.lists.fetch(part, [*key]).presence }
        entries(lists.values.first) if lists
      end

      # Pairs of a key and a vector, for the records that still exist within the class's scope.
      def taste_vectors(model)
        entity = entity_of(model)
        part = part_of(entity, :vectors)
        target = target_of(nil)
        scope = tenancy.narrow(model.all, target.tenant).except(:order, :limit, :offset)
        shard = model.current_shard

        Enumerator.new do |pairs|
          Database::Shards.on(shard, model) do
            target.store.lists.each_page(part, VECTORS_AT_A_TIME) do |lists|
              vectors(lists, entity, scope).each(&pairs)
            end
          end
        end
      end

      def taste_cluster(record)
        entity = entity_of(record.class)
        part = part_of(entity, :clusters)
        target = target_of(record)
        members = from_store(target, part) { |store| fellow_members(store, part, entity, record) }
        clusters(members.to_h, entity, visible(target, entity, entity.similar_part, record)).first
      end

      def taste_clusters(model)
        entity = entity_of(model)
        part = part_of(entity, :clusters)
        target = target_of(nil)
        kind = Store::ListRows.members(part)
        members = from_store(target, part) { |store| store.lists.page(kind).presence }
        clusters(members.to_h, entity, visible(target, entity, entity.similar_part, nil, base: model.all))
      end

      private

      def entity_of(model) = users && model <= definition.model ? users : items

      def part_of(entity, kind)
        part = :"#{entity.side.to_s.singularize}_#{kind}"
        return part if definition.parts.include?(part)

        option = kind == :vectors ? "vectors: true" : "clusters: #{settings.clusters}"
        explaining do
          raise OptionError, "#{part} are not built. Add #{option}, or name them in build:, and recompute"
        end
      end

      def entries(list) = Native.unpack(list).last

      def vectors(lists, entity, scope)
        vectors = lists.to_h { |key, list| [entity.stored_key(key), entries(list)] }
        vectors.slice(*entity.present_keys(scope, vectors.keys).sort).to_a
      end

      # Returns { number => packed members } for the cluster of one record.
      def fellow_members(store, part, entity, record)
        store.consistently do |token|
          assignments = store.lists.fetch(part, [*entity.key_of(record)], token:).values
          numbers = assignments.flat_map { |list| Relation::Ranking.unpack(list).keys }
          store.lists.fetch(Store::ListRows.members(part), numbers, token:).presence
        end
      end

      def clusters(members, entity, scope)
        table = Relation::ScoreTable.new(entity, :similar_score)
        members.transform_keys(&:to_i).sort.map do |number, list|
          ranking = Relation::Ranking.unpack(list)
          all = Relation::Plan.new(table, scope) { ranking }
          nearest = Relation::Plan.new(table, scope) { ranking.first(NEAREST) }
          Cluster.new(number, all.relation, nearest.relation)
        end
      end
    end
  end
end
