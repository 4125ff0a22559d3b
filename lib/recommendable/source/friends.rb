# frozen_string_literal: true

module Recommendable
  class Source
    # Who is followed by some friends, counted by the database from the rows as they are now.
    class Friends
      # The friends are those whom a +user+ follows, or else the people with some +keys+.
      def initialize(source, user: nil, keys: nil)
        source.schema.require_joinable("algorithm: :friends_of_friends")
        @rows = source.signals.first
        @people = source.schema.items
        @min_friends = source.settings.min_friends

        followed = follows.where(@rows.user.in([user])).select(@people.as_key(@rows.item)).arel unless keys
        friends = source.records(@people.model)
        friends = keys ? @people.with_keys(friends, keys) : friends.where(@people.attribute.in(followed))
        @their_follows = follows.where(@people.points_into(@rows.user, friends))
      end

      # A batch of people, each with how many of the friends follow them.
      def counts
        followers = Database::Expression.new(@rows.user.node.count(true), :integer)
        selected = [@rows.item, followers]
        groups = @their_follows.group(@rows.item.node).having(followers.node.gteq(@min_friends))
        Database::Batches.whole(@rows.derive(groups, selected), Database::Expression.derived(selected))
      end

      # Returns { person's key => the keys of the friends who follow them, in order }
      def following(people)
        follows = @their_follows.where(@rows.item.in(people)).distinct
        by_person = @rows.keys(follows, %i[items users]).group_by(&:first)
        followers = by_person.transform_values { |pairs| pairs.map(&:last).sort }
        followers.select { |_person, keys| keys.size >= @min_friends }
      end

      private

      # Following oneself makes nobody a friend.
      def follows = @rows.relation.where(@people.as_key(@rows.user).not_eq(@people.as_key(@rows.item)))
    end
  end
end
