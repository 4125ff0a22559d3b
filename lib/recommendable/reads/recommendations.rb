# frozen_string_literal: true

module Recommendable
  module Reads
    # Recommendations, which are scored when they are read, from the user's ratings as they are now.
    class Recommendations < Reader
      def recommended_items(user, **options)
        target = target_of(user)
        recommend(target, items.model.default_scoped, user, options) { |served| score_user(target, served, user) }
      end

      def recommended_for(model, given, **options)
        # A database returns rows in any order that it likes, unless it is told one.
        in_order = !given.is_a?(ActiveRecord::Relation) || given.order_values.any?
        given = Array.wrap(given)
        target = target_of(given.grep(ActiveRecord::Base).first)
        keys = items.keys_of(given)

        recommend(target, model.all, nil, options) do |served|
          score(target, served, Native::History.of_items(keys, in_order), keys:)
        end
      end

      def popular_items(model, **options)
        recommend(target_of(nil), model.all, nil, options) { |served| served.model.popular }
      end

      # The scope is the app's own choice, so candidates: has no say in it.
      def ranked_for(model, user, **options)
        require_part(:recommendations)
        Options::Rule.check(:user, user, { "a #{definition.model}" => definition.model, "nil" => nil })
        target = target_of(user)
        sorted(target, model.all, user, options) do |request|
          ranker(target, request.to_native) { |served| score_user(target, served, user) }
        end
      end

      def trending_items(model, **options)
        recommend(target_of(nil), model.all, nil, options) { |served| served.model.trending }
      end

      def repeat_items(user, **options)
        Options.check(options, :request, only: %i[among exclude])
        target = target_of(user)
        recommend(target, items.model.default_scoped, user, { **options, fallback: false }) do |served|
          served.model.repeats(history(target, user, served.build))
        end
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

      # The block scores the items, once the list is loaded.
      def recommend(target, base, user, options, &score)
        require_part(:recommendations)
        request = Request.new(items, options)
        scope = request.narrow(visible(target, items, :recommended_items, user, base:))

        list(target, recommendation_table, scope, user) do
          # Where users are also the items, nobody is suggested to themselves.
          own = user.is_a?(items.model) ? [items.key_of(user)] : []
          ranker(target, request.to_native(also_exclude: own), unrated: narrowed?(target, scope), &score)
        end
      end

      # Whether a scope is narrower than the one that the build was made from.
      def narrowed?(target, scope)
        built = tenancy.narrow(items.model.default_scoped, target.tenant)
        scope.klass != built.klass || scope.values != built.values
      end

      def ranker(target, request, unrated: false)
        shortlist = ->(served) { Shortlist.new(yield(served), request, build: served.build, unrated:) }
        found = serve(target, :recommendations, &shortlist)
        # Friends are counted from the rows, and need a build only for the filler.
        found ||= shortlist.call(Store::Models::Served.new(model: Native::Ranker.empty)) if settings.friends_of_friends?
        found || Relation::Ranking.new
      end

      def score_user(target, served, user)
        return score(target, served, Native::History.of_items([]), keys: []) unless user

        score(target, served, history(target, user, served.build), user: users.key_of(user))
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
