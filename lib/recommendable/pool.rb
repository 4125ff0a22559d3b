# frozen_string_literal: true

module Recommendable
  # The best recommendations within a scope. A relation's own +where+ then filters among these.
  class Pool
    SIZE = 500
    # A scope of up to this many records is simply listed.
    SMALL_SCOPE = 2000

    RECORDS = { "a relation, records or ids" => Object }.freeze
    RULES = { among: RECORDS, exclude: RECORDS, include_seen: [true, false], fallback: [true, false] }.freeze

    # +built+ is the scope that the build was made from. Only a narrower one needs to be looked into.
    def initialize(side, scope, built, limit, request)
      Check.all(request, RULES)
      @side = side
      @scope = request[:among].nil? ? scope : side.narrow(scope, request[:among])
      @narrowed = @scope.klass != built.klass || @scope.values != built.values
      @limit = limit
      @request = { **Options::REQUEST, **request.slice(:include_seen, :fallback), limit: [SIZE, limit].max }
      exclude(request[:exclude])
    end

    def exclude(records)
      @request[:exclude] += @side.keys_of(records)
    end

    # +scores+ is nil where nothing has been built.
    def relation(scores)
      keys_and_scores = scores ? scores.rank(@request.merge(among: (keys_in_scope(scores) if @narrowed))) : [[], []]
      Ranking.new(*keys_and_scores, @side, :recommendation_score).relation(@scope, @limit)
    end

    private

    # A wide scope, such as all who are not blocked, nearly always has enough of the best to spare listing it.
    def keys_in_scope(scores)
      scope = @scope.except(:order, :limit, :offset)
      few = scope.limit(SMALL_SCOPE + 1).pluck(@side.key)
      return few if few.size <= SMALL_SCOPE

      best, = scores.rank(@request.merge(limit: SMALL_SCOPE))
      inside = scope.where(@side.key => best).distinct.pluck(@side.key)
      inside.size >= @request[:limit] ? inside : scope.pluck(@side.key)
    end
  end
end
