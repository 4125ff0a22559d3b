# frozen_string_literal: true

module Recommendable
  class Source
    # Who is followed by the people that someone follows, counted by the database from the rows as they are now.
    class Friends
      def initialize(source)
        source.require_joinable("algorithm: :friends_of_friends")
        @min_overlap = source.recommender.settings[:min_friends]
        @query = source.queries.first
        @side = source.recommender.items
        @people = source.records(@side)
      end

      # Takes the friends to be those whom a user follows.
      def of(user) = among(follows.where(@query.user.in([user])).select(@query.item.as_key(@side)).arel)

      # Takes them to be some keys, or a subquery of them.
      def among(friends)
        @rows = follows.where(@query.user.among(@side, @people.where(@side.attribute.in(friends))))
        self
      end

      # A batch of people, each with how many of the friends follow them.
      def counts
        fields = [@query.item, Field.new(@query.user.node.count(true), :integer)]
        groups = @rows.group(@query.item.node).having(fields.last.node.gteq(@min_overlap))
        Batches.whole(@query.derive(groups, fields), Field.derived(fields))
      end

      # The keys of the friends who follow one person, in order.
      def following(person)
        keys = @side.keys_of(@rows.where(@query.item.in([person])).distinct.pluck(@query.user.node))
        keys.size < @min_overlap ? [] : keys.sort
      end

      private

      # Following oneself makes nobody a friend.
      def follows = @query.relation.where(@query.user.as_key(@side).not_eq(@query.item.as_key(@side)))
    end
  end
end
