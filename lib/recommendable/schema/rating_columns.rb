# frozen_string_literal: true

module Recommendable
  class Schema
    # Where in a chain of tables the users, items, scores and times of the ratings are.
    class RatingColumns
      TIMESTAMPS = %w[updated_at created_at].freeze

      # +ratings+ is the link with a row for each rating, and +key+ its primary key if it has a simple one.
      attr_reader :item, :score, :ratings, :key
      attr_accessor :user

      def initialize(chain, links)
        @links = links
        @options = chain.signal.options
        @ratings = find_ratings(chain)
        @key = ratings.table[ratings.model.primary_key] if ratings.column(ratings.model.primary_key)
        @user = key_expression(chain.users, links.first.tie.left)
        @item = chain.signal.item ? sql_item(chain) : key_expression(chain.items, item_key(chain))
        @score = score_expression(@options[:score]) if @options[:score]
        @timestamp = find_timestamp(@options[:timestamp], TIMESTAMPS)
        # A backfill moves updated_at, so it does not say when a user acted.
        @made_at = find_timestamp(@options[:timestamp], TIMESTAMPS.reverse)
      end

      def expressions = [user, item, score].compact

      def guest = @options[:guests] && find(@options[:guests])

      # When a rating was last changed.
      def timestamp = time_expression(@timestamp)

      # When a rating was made.
      def made_at = time_expression(@made_at)

      # The serial key, if there is one. It orders ratings that have the same time.
      def order = serial_key && Database::Expression.new(serial_key, :integer)

      # When a rating was made. Whole seconds will do where a serial key breaks the ties.
      def time = order ? made_at&.whole : made_at

      # What sorts the ratings from the earliest. It is empty if nothing tells their order.
      def chronology
        # Databases disagree on where NULL sorts, so it is put first by hand.
        known_last = Arel::Nodes::Grouping.new(@timestamp.not_eq(nil)) if @timestamp
        [known_last, @timestamp, serial_key].compact
      end

      # Numbers the ratings in that order.
      def recency
        order = chronology
        return if order.empty?

        rank = Arel::Nodes::NamedFunction.new("DENSE_RANK", [])
        Database::Expression.new(rank.over(Arel::Nodes::Window.new.order(*order)), :integer)
      end

      # Whether the core can sort by the timestamp just as the database would. It is not given a collation,
      # or numbers beyond the precision of a float.
      def sortable? = @timestamp.nil? || timestamp&.kind == :time

      # How many rows share a row's user and item.
      def copies
        pair = Arel::Nodes::Window.new.partition(user.node, item.node)
        Database::Expression.new(Arel.star.count.over(pair), :integer)
      end

      # Whether any of these columns is in a link's table. Raw SQL is taken to use every table.
      def use?(link)
        named = @options.values_at(:position, :list).compact.map { |name| find(name) }
        nodes = [score&.node, @timestamp, *named].compact
        nodes.any? { |node| [nil, link.table].include?(node.try(:relation)) }
      end

      def find(name)
        holder = [ratings, *@links].find { |link| link.column(name) }
        return holder.table[name] if holder

        suggestion = Wording.suggestion(name, @links.flat_map { |link| link.model.column_names })
        raise OptionError, "#{ratings.model.table_name} has no column #{name.to_s.inspect}.#{suggestion}"
      end

      private

      def find_ratings(chain)
        candidates = chain.pointed_at? ? @links[...-1] : @links
        candidates.reverse.find(&:fans_out?) || @links.first
      end

      def find_timestamp(option, usual_names)
        name = option.nil? ? usual_names.find { |usual| ratings.column(usual) } : option
        find(name) if name
      end

      def column(attribute) = @links.find { |link| link.table == attribute.relation }.column(attribute.name)

      def serial_key
        key if key && column(key).type == :integer
      end

      def item_key(chain) = chain.pointed_at? ? @links.last.tie.right : @links.last.table[chain.items.key]

      def key_expression(entity, attribute) = entity.expression(attribute, KeyType.of(column(attribute)))

      # Text suits any key, and a value that is no key cannot make a cast fail.
      def sql_item(chain)
        text = Database.adapter_of(ratings.model).as_text(Arel.sql("(#{chain.signal.item})"))
        chain.items.expression(text, :text)
      end

      # Text can be sorted, but not measured.
      def time_expression(attribute)
        return if attribute.nil? || %i[string text].include?(column(attribute).type)

        Database::Expression.time(attribute, column(attribute))
      end

      def score_expression(score)
        return Database::Expression.sql(score) if score.is_a?(Arel::Nodes::SqlLiteral)

        attribute = find(score)
        Database::Expression.score(attribute, column(attribute))
      end
    end
  end
end
