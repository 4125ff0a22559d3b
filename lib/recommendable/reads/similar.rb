# frozen_string_literal: true

module Recommendable
  module Reads
    # Neighbors: those that are stored, or those that the rows give now.
    class Similar < ListReader
      # A smaller build is soon outgrown, and its rows are quick to read.
      SETTLED_RATINGS = 1000

      def similar_items(item, **options) = similar(items, item, **options)

      def similar_users(user, **options) = similar(users, user, **options)

      def item_similarity(item, other) = similarity(items, item, other)

      def user_similarity(user, other) = similarity(users, user, other)

      def similar_items_for(model, given, limit: settings.limit, **options)
        Options.check({ limit: }, :output)
        request = request(items, options)
        each_batch(items, given) do |target, group|
          scopes = scopes_by_subject(group) do |item|
            request.narrow(visible(target, items, :similar_items, item, base: model.all))
          end
          rankers = group.zip(rankers(target, group, stored_rankings(target, items, group), request)).to_h
          many_lists(target, scopes, :similar_score, limit) do |subjects, count, among|
            subjects.map { |item| rankers[item].best(count, among:) }
          end
        end
      end

      private

      def similar(entity, subject, live: false, **options)
        Options::Rule.check(:live, live, Options::Rule::BOOLEAN)
        require_part(entity.similar_part) unless live
        request = request(entity, options)
        target = target_of(subject)
        scope = request.narrow(visible(target, entity, entity.similar_part, subject))
        table = Relation::ScoreTable.new(entity, :similar_score)

        list(target, table, scope, subject, depth: request.fallback? ? depth : Float::INFINITY) do
          ranking = live_ranking(target, entity, subject) if live
          ranking ||= stored_rankings(target, entity, [subject]).first
          rankers(target, [subject], [ranking], request).first
        end
      end

      def request(entity, options)
        request = Request.new(entity, options, only: %i[among exclude fallback], fallback: false)
        return request unless request.fallback?
        raise OptionError, "fallback: is for items, since no users are popular" if entity.side == :users

        require_part(:recommendations)
        request
      end

      def rankers(target, subjects, rankings, request)
        rankings = rankings.map { |ranking| ranking.without(request.excluded) }
        # The filler is what a visitor who has picked nothing is shown.
        filler = with_scoring(target) { |scoring| scoring.visit([]) } if request.fallback?
        return rankings unless filler

        subjects.zip(rankings).map do |item, ranking|
          others = request.to_native(also_exclude: [items.key_of(item), *ranking.keys])
          Filled.new(ranking, Shortlist.new(filler, others, build: nil))
        end
      end

      def similarity(entity, subject, other)
        target = target_of(subject)
        keys = entity.keys_of([subject, other])
        return 0.0 unless keys.all?
        return 1.0 if keys.uniq.one?

        explaining { neighborhood(target, entity).similarity(*keys) }
      end

      def stored_rankings(target, entity, subjects)
        part = entity.similar_part
        require_part(part)
        keys = subjects.map { |subject| entity.key_of(subject) }
        found = from_store(target, part, key: keys.first) { |store| stored_lists(store, part, keys.compact) }
        lists, build = found || [{}, nil]
        keys.map { |key| Relation::Ranking.unpack(lists[Store::ListRows.key(key)], build:) }
      end

      # Returns the lists and their build's token. That takes one more query, so only subscribers cause it.
      def stored_lists(store, part, keys)
        fetch = ->(token) { [store.lists.fetch(part, keys, token:), token] }
        return store.consistently(&fetch) if Relation::Impression.wanted?

        found = fetch.call(nil)
        found if found.first.any?
      end

      def live_ranking(target, entity, subject)
        key = entity.key_of(subject)
        neighbors = key ? explaining { neighborhood(target, entity).neighbors(key) } : []
        Relation::Ranking.new(*neighbors.transpose)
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
