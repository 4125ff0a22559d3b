# frozen_string_literal: true

module Recommendable
  class Recommender
    # Recommendations, scored when they are read from the user's ratings as they are now.
    module Recommending
      private

      def recommended_items(user, tenant: nil, **request)
        tenant = tenancy.of(user, tenant)
        pool = pool(chain.items.model.default_scoped, user, tenant, request)
        # Where users are also the items, nobody is suggested to themselves.
        pool.exclude(user) if user.is_a?(chain.items.model)
        recommend(pool, tenant) { |ranker, shelf| ranker.scores(history(user, tenant), &shelf) }
      end

      def recommended_for(klass, items, tenant: nil, **request)
        items = Array.wrap(items)
        tenant = tenancy.of(items.grep(ActiveRecord::Base).first, tenant)
        visitor = Native::History.of_items(chain.items.keys_of(items))
        recommend(pool(klass.all, nil, tenant, request), tenant) { |ranker, shelf| ranker.scores(visitor, &shelf) }
      end

      def popular_items(klass, tenant: nil, **request)
        tenant = tenancy.of(nil, tenant)
        recommend(pool(klass.all, nil, tenant, request), tenant) { |ranker, _| ranker.popular }
      end

      def explain_recommendation(user, item, tenant: nil)
        tenant = tenancy.of(user, tenant)
        side = chain.items
        shares = serve(:recommendations, tenant) do |ranker, shelf|
          ranker.explain(history(user, tenant), side.keys_of([item]).first, &shelf).transpose.to_h
        end
        return {} if shares.blank?

        own = side.load(visible(side, :recommended_items, user, tenant), shares.keys)
        shares.slice(*shares.keys & own.keys).transform_keys(own)
      end

      def pool(base, subject, tenant, request)
        scope = visible(chain.items, :recommended_items, subject, tenant, base)
        Pool.new(chain.items, scope, tenancy.narrow(chain.items.model.default_scoped, tenant), limit, request)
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
