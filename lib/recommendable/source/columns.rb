# frozen_string_literal: true

module Recommendable
  class Source
    # Where in a chain of tables the users, items, scores and times of the ratings are.
    class Columns
      TIMESTAMPS = %w[updated_at created_at].freeze

      # +ratings+ is the link with a row for each rating, and +key+ its primary key if it has a simple one.
      attr_reader :user, :item, :score, :ratings, :key

      def initialize(chain, links, options)
        @links = links
        @options = options
        @ratings = links.reverse.drop(chain.pointed_at? ? 1 : 0).find(&:fans_out?) || links.first
        @key = ratings.model.primary_key.then { ratings.table[_1] if ratings.column(_1) }
        @user = key_field(links.first.tie.left, chain.users)
        @item = key_field(item_key(chain), chain.items)
        @score = score_field(options[:score]) if options[:score]
        @timestamp = find_timestamp(options[:timestamp])
      end

      def fields = [user, item, score].compact

      # When a rating was made, or failing that a number that rises with it.
      def time = timestamp || serial&.then { Field.time(_1, column(_1)) }

      def timestamp = @timestamp&.then { Field.time(_1, column(_1)) }

      # Numbers the ratings from the earliest, if anything tells their order.
      def recency
        # Databases disagree on where NULL sorts, so it is put first by hand.
        order = [@timestamp && Arel::Nodes::Grouping.new(@timestamp.not_eq(nil)), @timestamp, serial].compact
        rank = Arel::Nodes::NamedFunction.new("DENSE_RANK", [])
        Field.new(rank.over(Arel::Nodes::Window.new.order(*order)), :integer) if order.any?
      end

      # How many rows share a row's user and item.
      def copies = Field.new(Arel.star.count.over(Arel::Nodes::Window.new.partition(user.node, item.node)), :integer)

      # An SQL expression may use any table.
      def use?(link)
        nodes = [score&.node, @timestamp, *@options.values_at(:position, :list).compact.map { find(_1) }]
        nodes.compact.any? { [nil, link.table].include?(_1.try(:relation)) }
      end

      def find(name)
        link = [ratings, *@links].find { _1.column(name) }
        return link.table[name] if link

        hint = Check.hint(name, @links.flat_map { _1.model.column_names })
        raise OptionError, "#{ratings.model.table_name} has no column #{name.to_s.inspect}.#{hint}"
      end

      private

      def column(attribute) = @links.find { _1.table == attribute.relation }.column(attribute.name)

      def serial = (key if key && column(key).type == :integer)

      def item_key(chain) = chain.pointed_at? ? @links.last.tie.right : @links.last.table[chain.items.key]

      def key_field(attribute, side) = Field.key(attribute, column(attribute), side)

      def score_field(score)
        return Field.new(Arel::Nodes::Grouping.new(score), :real) if score.is_a?(Arel::Nodes::SqlLiteral)

        find(score).then { Field.score(_1, column(_1)) }
      end

      def find_timestamp(option)
        name = option.nil? ? TIMESTAMPS.find { ratings.column(_1) } : option
        find(name) if name
      end
    end
  end
end
