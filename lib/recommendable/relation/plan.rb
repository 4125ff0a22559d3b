# frozen_string_literal: true

module Recommendable
  module Relation
    # What a list is to hold, before anything has been read for it.
    #
    # The block gives its ranker, and is called once at most. A ranker answers +best(count, among:)+ with a
    # Ranking of at least that many keys, or else of all that it has. +among+ is nil, or the only keys that
    # can be shown.
    class Plan
      # +limit+ is the default one. A list in another order is made of its +depth+ best, unless a +pool+ says
      # how many. +about+ is what the app's subscribers are told when it is loaded.
      Terms = Struct.new(:limit, :depth, :pool, :caps, :seed, :about, :settled, keyword_init: true)

      attr_reader :table, :scope

      delegate :limit, :depth, :pool, :caps, :seed, :about, to: :@terms

      # +scope+ has the records that may be shown.
      def initialize(table, scope, **terms, &find_ranker)
        @table = table
        @scope = scope
        @terms = Terms.new(depth: Float::INFINITY, caps: [], **terms)
        ranker = nil
        @ranker = -> { ranker ||= find_ranker.call }
      end

      def relation
        list = Internals.extend_relation(scope, List, join:, order:, limit: scope.limit_value || limit)
        scope.limit_value ? list.limit(scope.limit_value) : list
      end

      def join = LazyJoin.new(self, table.table)

      def order = table.position.asc

      def best(count, among: nil) = @ranker.call.best(count, among:)

      # Whether it shows anything other than the eligible records in their order.
      def selective? = caps.any? || !seed.nil?

      def with(**changes) = Plan.new(table, scope, **@terms.to_h, **changes, &@ranker)

      # A plan that holds just this ranking.
      def settled(ranking) = Plan.new(table, scope, limit:, settled: true) { ranking.completed }

      def settled? = @terms.settled == true

      # A block cannot go into a cache, so the best of its ranking goes in its place.
      def marshal_dump
        all = with(caps: [], seed: nil, pool: pool || depth)
        [table, scope, @terms.to_h.except(:about), Window.new(scope, all).ranking]
      end

      def marshal_load((table, scope, terms, ranking))
        initialize(table, scope, **terms) { ranking.completed }
      end
    end
  end
end
