# frozen_string_literal: true

module Recommendable
  module Reads
    # Neighbors: those that are stored, or those that the rows give now.
    class Similar < Reader
      # A smaller build is soon outgrown, and its rows are quick to read.
      SETTLED_RATINGS = 1000

      def similar_items(item, **options) = list(items, item, **options)

      def similar_users(user, **options) = list(users, user, **options)

      def item_similarity(item, other) = similarity(items, item, other)

      def user_similarity(user, other) = similarity(users, user, other)

      def similar_items_for(model, given, limit: settings.limit)
        Options.check({ limit: }, :output)
        given = given.to_a
        given.each { |item| Options::Rule.check(:items, item, { "#{items.model} records" => items.model }) }

        lists = given.group_by { |item| tenancy.of(item, @tenant) }.flat_map do |tenant, group|
          target = Target.new(definition, tenant)
          scopes = group.map { |item| visible(target, items, :similar_items, item, base: model.all) }
          group.zip(Relation::ManyRankings.load(stored_rankings(target, items, group), scopes, limit))
        end
        lists.to_h.slice(*given)
      end

      private

      def list(entity, subject, live: false)
        Options::Rule.check(:live, live, Options::Rule::BOOLEAN)
        target = target_of(subject)
        ranking = if live
                    live_ranking(target, entity, subject)
                  else
                    stored_rankings(target, entity, [subject]).first
                  end
        ranking.relation(visible(target, entity, entity.similar_part, subject), settings.limit)
      end

      def similarity(entity, subject, other)
        target = target_of(subject)
        keys = entity.keys_of([subject, other])
        return 0.0 unless keys.all?
        return 1.0 if keys.uniq.one?

        explaining { neighborhood(target, entity).similarity(*keys) }
      end

      def stored_rankings(target, entity, subjects)
        require_part(entity.similar_part)
        keys = subjects.map { |subject| entity.key_of(subject) }
        lists = fetch(target, entity.similar_part, keys.compact)
        keys.map { |key| Relation::Ranking.unpack(lists[Store::ListRows.key(key)], entity) }
      end

      def live_ranking(target, entity, subject)
        key = entity.key_of(subject)
        neighbors = key ? explaining { neighborhood(target, entity).neighbors(key) } : []
        Relation::Ranking.new(neighbors.map(&:first), neighbors.map(&:last), entity, :similar_score)
      end

      def neighborhood(target, entity)
        Source::Neighborhood.new(target.source, entity, scale: built_scale(target))
      end

      # Live lists read scores as the stored ones did.
      def built_scale(target)
        build = target.store.builds.active if settings.by_weight?
        return unless build && build.ratings >= SETTLED_RATINGS

        fingerprint = target.fingerprint
        build.scale if fingerprint.same_scores?(build) && build.options[:range] == fingerprint.options[:range]
      rescue NotInstalledError
        nil
      end
    end
  end
end
