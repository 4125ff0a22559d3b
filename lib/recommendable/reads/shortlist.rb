# frozen_string_literal: true

module Recommendable
  module Reads
    # The best recommendations within a scope. A relation's own +where+ then filters among these.
    class Shortlist
      SIZE = 500
      # A scope of up to this many records is simply listed.
      SMALL_SCOPE = 2000

      # +built+ is the scope that the build was made from. Only a narrower one needs to be looked into.
      def initialize(items, scope:, built:, limit:, request:)
        request = Options.with_defaults(Options.check(request, :request), :request)
        @items = items
        @scope = request[:among].nil? ? scope : items.narrow(scope, request[:among])
        @narrowed = @scope.klass != built.klass || @scope.values != built.values
        @limit = limit
        exclude = items.keys_of(request[:exclude])
        @request = request.merge(among: nil, exclude:, limit: [SIZE, limit].max)
      end

      def exclude(records)
        @request[:exclude] += @items.keys_of(records)
      end

      # +scored_items+ is nil where nothing has been built.
      def relation(scored_items)
        keys, scores = scored_items ? best(scored_items) : [[], []]
        Relation::Ranking.new(keys, scores, @items, :recommendation_score).relation(@scope, @limit)
      end

      private

      def best(scored_items)
        among = keys_in_scope(scored_items) if @narrowed
        scored_items.rank(@request.merge(among:))
      end

      # A wide scope, such as all who are not blocked, nearly always has enough of the best to spare
      # listing it.
      def keys_in_scope(scored_items)
        scope = @scope.except(:order, :limit, :offset)
        few = scope.limit(SMALL_SCOPE + 1).pluck(@items.key)
        return few if few.size <= SMALL_SCOPE

        best, _scores = scored_items.rank(@request.merge(limit: SMALL_SCOPE))
        inside = @items.present_keys(scope.distinct, best)
        inside.size >= @request[:limit] ? inside : scope.pluck(@items.key)
      end
    end
  end
end
