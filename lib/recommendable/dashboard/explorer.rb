# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Looks up one tenant's users and items, and reads their lists just as the app would.
    class Explorer
      NAMES = %w[title name username].freeze
      ROWS = 20
      REASONS = 3

      def initialize(target)
        @recommender = target.recommender
        @tenant = target.store.tenant
        @source = target.source
      end

      def sides = [@recommender.items, @recommender.users].compact

      def side(name) = sides.find { _1.name.to_s == name } || sides.first

      def builds?(part) = @recommender.parts.include?(part)

      def find(side, key)
        return [] if side.integer? && !key.match?(/\A-?\d+\z/)

        side.keys_of([key]).compact.then { side.load(own(side), _1).values }
      end

      # By key or by part of a name. With no words, some to start from.
      def search(side, words)
        records = own(side).order(side.key).limit(ROWS)
        return (side.name == :items && leading(ROWS).presence) || records.to_a if words.empty?

        pattern = "%#{side.model.sanitize_sql_like(words, "!")}%"
        name = NAMES.find { %i[string text citext].include?(side.model.columns_hash[_1]&.type) }
        find(side, words) | (name ? records.where(side.model.arel_table[name].matches(pattern, "!")).to_a : [])
      end

      def leading(count) = builds?(:recommendations) ? read(:popular_items, @recommender.item_model).first(count) : []

      def neighbors(side, record) = builds?(side.list) ? read(side.list, record).first(ROWS) : []

      # The number of a user's ratings, and the highest of them as { item => score }.
      def history(user)
        ratings = Source::Neighborhood.new(@source, @recommender.users).ratings(@recommender.users.key_of(user))
        [ratings.size, @recommender.items.by_record(@source.records(@recommender.items), ratings.first(ROWS).to_h)]
      end

      # { item => the user's own items that did most for it }
      def recommendations(user)
        return {} unless builds?(:recommendations)

        read(:recommended_items, user).to_a.index_with do |item|
          read(:explain_recommendation, user, item).select { |_, share| share.positive? }.keys.first(REASONS)
        end
      end

      private

      # Of a table that all tenants share, only the records that are in this one's ratings.
      def own(side)
        records = @source.records(side)
        return records if @recommender.tenancy.then { _1.column.nil? || _1.divides?(side.model) }

        rated = @source.queries.map do |query|
          column, key = (side.name == :users ? query.user : query.item).beside(side)
          key.in(query.relation.select(column).arel)
        end
        records.where(rated.inject(:or))
      end

      def read(operation, *arguments) = @recommender.read(operation, *arguments, tenant: @tenant)
    end
  end
end
