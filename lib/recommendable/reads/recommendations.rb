# frozen_string_literal: true

module Recommendable
  module Reads
    # Recommendations, which are scored when they are read, from the user's ratings as they are now.
    class Recommendations < Reader
      def recommended_items(user, **request)
        target = target_of(user)
        shortlist = shortlist(target, items.model.default_scoped, user, request)
        # Where users are also the items, nobody is suggested to themselves.
        shortlist.exclude(user) if user.is_a?(items.model)

        recommend(target, shortlist) do |served|
          score(target, served, history(target, user, served.build), user: users.key_of(user))
        end
      end

      def recommended_for(model, given, **request)
        # A database returns rows in any order that it likes, unless it is told one.
        in_order = !given.is_a?(ActiveRecord::Relation) || given.order_values.any?
        given = Array.wrap(given)
        target = target_of(given.grep(ActiveRecord::Base).first)
        keys = items.keys_of(given)

        recommend(target, shortlist(target, model.all, nil, request)) do |served|
          score(target, served, Native::History.of_items(keys, in_order), keys:)
        end
      end

      def popular_items(model, **request)
        target = target_of(nil)
        recommend(target, shortlist(target, model.all, nil, request)) { |served| served.model.popular }
      end

      def trending_items(model, **request)
        target = target_of(nil)
        recommend(target, shortlist(target, model.all, nil, request)) { |served| served.model.trending }
      end

      def repeat_items(user, **request)
        Options.check(request, :request, only: %i[among exclude])
        target = target_of(user)
        shortlist = shortlist(target, items.model.default_scoped, user, { **request, fallback: false })
        recommend(target, shortlist) { |served| served.model.repeats(history(target, user, served.build)) }
      end

      def trend_share(user, item)
        target = target_of(user)
        share = serve(target, :recommendations) do |served|
          history = history(target, user, served.build)
          served.model.trend_share(history, items.keys_of([item]).first, &served.lists)
        end
        share || 0.0
      end

      def explain_recommendation(user, item)
        target = target_of(user)
        shares = shares(target, user, items.keys_of([item]).first)
        return {} if shares.blank?

        items.by_record(visible(target, items, :recommended_items, user), shares)
      end

      private

      def shortlist(target, base, subject, request)
        scope = visible(target, items, :recommended_items, subject, base:)
        built = tenancy.narrow(items.model.default_scoped, target.tenant)
        Shortlist.new(items, scope:, built:, limit: settings.limit, request:)
      end

      # The block scores the items.
      def recommend(target, shortlist, &score)
        scored_items = serve(target, :recommendations, &score)
        # Friends are counted from the rows, and need a build only for the filler.
        if scored_items.nil? && settings.friends_of_friends?
          scored_items = yield Store::Models::Served.new(model: Native::Ranker.empty)
        end
        shortlist.relation(scored_items)
      ensure
        scored_items&.release
      end

      def score(target, served, history, **whose_friends)
        return served.model.scores(history, &served.lists) unless settings.friends_of_friends?

        served.model.counted(history, *friends(target, **whose_friends).counts)
      end

      # Returns { own item's key => its share of the score }
      def shares(target, user, key)
        if settings.friends_of_friends?
          return friends(target, user: users.key_of(user)).following(key).index_with(1.0)
        end

        serve(target, :recommendations) do |served|
          served.model.explain(history(target, user, served.build), key, &served.lists).transpose.to_h
        end
      end

      def friends(target, **whose) = explaining { Source::Friends.new(target.source, **whose) }
    end
  end
end
