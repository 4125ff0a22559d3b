# frozen_string_literal: true

module Recommendable
  module Reads
    # Recommendations, which are scored when they are loaded, from the user's ratings as they are then.
    class Recommendations < ListReader
      def recommended_items(user, **options)
        recommend(target_of(user), options, user:) { |scoring| scoring.user(user) }
      end

      def repeat_items(user, **options)
        Options.check(options, :request, only: %i[among exclude])
        recommend(target_of(user), { **options, fallback: false }, user:) { |scoring| scoring.repeats(user) }
      end

      def recommended_for(model, given, **options)
        # A database returns rows in any order that it likes, unless it is told one.
        in_order = !given.is_a?(ActiveRecord::Relation) || given.order_values.any?
        cart = given.is_a?(ActiveRecord::Relation) ? given : Array.wrap(given).dup
        target = target_of((cart.grep(ActiveRecord::Base).first if tenancy.column))

        recommend(target, options, base: model.all, subject: cart) do |scoring|
          scoring.visit(items.keys_of(cart.to_a), in_order:)
        end
      end

      def popular_items(model, **options) = recommend(target_of(nil), options, base: model.all, &:popular)

      def trending_items(model, **options) = recommend(target_of(nil), options, base: model.all, &:trending)

      # The scope is the app's own choice, so candidates: has no say in it.
      def ranked_for(model, user, **options)
        require_part(:recommendations)
        Options::Rule.check(:user, user, { "a #{definition.model}" => definition.model, "nil" => nil })
        target = target_of(user)

        sorted(target, model.all, user, options) do |request|
          shortlist(target, request.to_native) { |scoring| user ? scoring.user(user) : scoring.visit([]) }
        end
      end

      def recommended_items_for(_model, given, limit: settings.limit, **options)
        require_part(:recommendations)
        Options.check({ limit: }, :output)
        request = Request.new(items, options)

        each_batch(users, given) do |target, batch|
          scopes = scopes_by_subject(batch) { |user| scope_for(target, request, user) }
          ranker = many_shortlists(target, batch, request, unrated: narrowed?(target, scopes.values.first))
          many_lists(target, scopes, :recommendation_score, limit) do |subjects, count, among|
            ranker ? ranker.best(subjects, count, among:) : subjects.map { Relation::Ranking.new }
          end
        ensure
          ranker&.release
        end
      end

      private

      # The block scores the items, once the list is loaded.
      def recommend(target, options, user: nil, subject: user, base: items.model.default_scoped, &score)
        require_part(:recommendations)
        request = Request.new(items, options)
        scope = scope_for(target, request, user, base:)
        unrated = narrowed?(target, scope)

        list(target, recommendation_table, scope, subject) do
          shortlist(target, request.to_native(also_exclude: schema.as_items(user)), unrated:, &score)
        end
      end

      def scope_for(target, request, user, base: items.model.default_scoped)
        request.narrow(visible(target, items, :recommended_items, user, base:))
      end

      # Whether a scope is narrower than the one that the build was made from.
      def narrowed?(target, scope)
        built = tenancy.narrow(items.model.default_scoped, target.tenant)
        scope.klass != built.klass || scope.values != built.values
      end

      def shortlist(target, request, unrated: false)
        found = with_scoring(target) do |scoring|
          Shortlist.new(yield(scoring), request, build: scoring.build, unrated:)
        end
        found || Relation::Ranking.new
      end

      def many_shortlists(target, batch, request, unrated:)
        with_scoring(target) do |scoring|
          ManyShortlists.new(scoring, batch, request.to_native, unrated:)
        end
      end
    end
  end
end
