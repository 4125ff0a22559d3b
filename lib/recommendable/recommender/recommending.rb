# frozen_string_literal: true

module Recommendable
  class Recommender
    # Recommendations, scored when they are read from the user's ratings as they are now.
    module Recommending
      private

      def recommended_items(user, tenant: nil, **request)
        tenant = tenancy.of(user, tenant)
        pool = pool(items.model.default_scoped, user, tenant, request)
        # Where users are also the items, nobody is suggested to themselves.
        pool.exclude(user) if user.is_a?(items.model)
        recommend(pool, tenant) do |ranker, shelf, build|
          next ranker.scores(history(user, tenant, build), &shelf) unless friends_of_friends?

          ranker.counted(history(user, tenant, build), *friends(tenant).of(users.key_of(user)).counts)
        end
      end

      def recommended_for(klass, given, tenant: nil, **request)
        given = Array.wrap(given)
        tenant = tenancy.of(given.grep(ActiveRecord::Base).first, tenant)
        keys = items.keys_of(given)
        recommend(pool(klass.all, nil, tenant, request), tenant) do |ranker, shelf|
          visitor = Native::History.of_items(keys)
          next ranker.scores(visitor, &shelf) unless friends_of_friends?

          ranker.counted(visitor, *friends(tenant).among(keys).counts)
        end
      end

      def popular_items(klass, tenant: nil, **request)
        tenant = tenancy.of(nil, tenant)
        recommend(pool(klass.all, nil, tenant, request), tenant) { |ranker, _| ranker.popular }
      end

      def explain_recommendation(user, item, tenant: nil)
        tenant = tenancy.of(user, tenant)
        shares = shares(user, items.keys_of([item]).first, tenant)
        return {} if shares.blank?

        items.by_record(visible(items, :recommended_items, user, tenant), shares)
      end

      def shares(user, key, tenant)
        return friends(tenant).of(users.key_of(user)).following(key).index_with(1.0) if friends_of_friends?

        serve(:recommendations, tenant) do |ranker, shelf, build|
          ranker.explain(history(user, tenant, build), key, &shelf).transpose.to_h
        end
      end

      def friends(tenant) = explaining { Source::Friends.new(Source.new(self, tenant)) }

      def pool(base, subject, tenant, request)
        scope = visible(items, :recommended_items, subject, tenant, base)
        Pool.new(items, scope, tenancy.narrow(items.model.default_scoped, tenant), limit, request)
      end

      def recommend(pool, tenant, &block)
        scores = serve(:recommendations, tenant, &block)
        pool.relation(scores)
      ensure
        scores&.release
      end
    end
  end
end
