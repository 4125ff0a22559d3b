# frozen_string_literal: true

module Recommendable
  class Source
    # Who is followed by the people that someone follows, counted by the database from the rows as they are now.
    class Friends
      def initialize(source)
        @query = source.queries.first
        @side = source.recommender.items
        @people = source.records(@side)
      end

      def followed_by(user) = follows.where(@query.user.in([user])).select(@query.item.node).arel

      # A batch of people, each with how many of +friends+ follow them. Friends are keys, or a subquery of them.
      def counts(friends) = count(@query.item, from(friends))

      # The keys of those among +friends+ who follow one person, in order.
      def following(person, friends)
        rows = from(friends).where(@query.item.in([person]))
        @side.keys_of(rows.distinct.order(@query.user.node).pluck(@query.user.node))
      end

      private

      # Following oneself makes nobody a friend.
      def follows = @query.relation.where(@query.user.node.not_eq(@query.item.node))

      def from(friends)
        existing = @people.where(@side.attribute.in(friends))
        follows.where(@query.user.among(@side, existing))
      end

      def count(key, rows)
        fields = [key, Field.new(@query.user.node.count(true), :integer)]
        Batches.whole(@query.derive(rows.group(key.node), fields), Field.derived(fields))
      end
    end
  end
end
