# frozen_string_literal: true

module Recommendable
  class Source
    # One tenant's ratings as a relation, and the expressions for their users, items, scores and times.
    class Query
      TIMESTAMPS = %w[updated_at created_at].freeze

      attr_reader :user, :item, :score

      def initialize(recommender, tenant)
        @recommender = recommender
        @tenant = tenant
        @chain = recommender.chain
        @links, @joins = @chain.walk
        recommender.explaining { resolve_fields }
      end

      # Starts from the first join table. The users' table is never joined, and the items' only if it has a say.
      def relation
        @relation ||= begin
          first, *rest = @joins.take_while { joins_items? || !_1.equal?(@links.last.join) }
          relation = @links.first.model.unscoped.unscope(:where).joins(rest.map { without_tenant(_1) })
          relation = relation.from(first.left) if first.left.is_a?(Arel::Nodes::TableAlias)
          [*conditions(first) - [@links.first.tie], *tenant_conditions, *default_scopes].inject(scoped(relation), :where)
        end
      end

      def fields = [user, item, score].compact

      def scored? = !score.nil?

      # The column by which batches are cut. A join table with no key of its own is cut by user.
      def batch_key = own_key ? ratings.table[own_key] : user.node

      def batch_table
        link = own_key ? ratings : @links.first
        table = link.model.unscoped.unscope(:where)
        table = table.from(link.table) if link.table.is_a?(Arel::Nodes::TableAlias)
        tenant_conditions([link]).inject(table, :where)
      end

      # Whether anything says which of two ratings is the later.
      def ordered? = chronology.any?

      def time
        return serial&.then { Field.new(_1, :integer) } unless @timestamp

        column = link_with(@timestamp.name).column(@timestamp.name)
        Field.new(@timestamp, { integer: :integer, float: :real, decimal: :real }.fetch(column.type, :time))
      end

      # One user's rows, with their recency if they have any: a relation and its fields.
      def history(key)
        rows = relation.where(user.node.eq(key))
        ordered? ? windowed(rows, [*fields, recency]) : [rows, fields]
      end

      # The same for the rows of some users' pairs that repeat.
      def repeats(keys)
        copies = Field.new(Arel.star.count.over(Arel::Nodes::Window.new.partition(user.node, item.node)), :integer)
        rows, columns = windowed(relation.where(user.node.in(keys)), [*fields, recency, copies])
        [rows.where(columns.pop.node.gt(1)), columns]
      end

      private

      def options = @recommender.options

      # Numbers the ratings from the earliest.
      def recency
        Field.new(Arel::Nodes::NamedFunction.new("DENSE_RANK", []).over(Arel::Nodes::Window.new.order(*chronology)), :integer)
      end

      # A window cannot stand inside an aggregate, so it is computed one level down.
      def windowed(rows, fields)
        rows = rows.select(fields.each_with_index.map { |field, n| field.node.as("f#{n}") })
        columns = fields.each_with_index.map { |field, n| Field.new(Arel.sql("f#{n}"), field.kind) }
        [rows.klass.unscoped.unscope(:where).from(rows, :windowed), columns]
      end

      def resolve_fields
        first, *, before_items, last = @links.first, *@links
        @user = Field.key(first.tie.left, first.column(first.tie.left.name), @chain.users)
        holder, key = @chain.pointed_at? ? [before_items, last.tie.right.name] : [last, @chain.items.key]
        @item = Field.key(holder.table[key], holder.column(key), @chain.items)
        @score = resolve_score(options[:score]) if options.key?(:score)
        @timestamp = resolve_timestamp(options[:timestamp])
      end

      def resolve_score(score)
        return Field.score(Arel::Nodes::Grouping.new(score), nil) if score.is_a?(Arel::Nodes::SqlLiteral)

        link = link_with(score)
        Field.score(link.table[score], link.column(score))
      end

      def resolve_timestamp(name)
        return link_with(name).table[name] if name
        return if name == false

        TIMESTAMPS.find { ratings.column(_1) }&.then { ratings.table[_1] }
      end

      def link_with(column)
        [ratings, *@links].find { _1.column(column) } or begin
          hint = Check.hint(column, @links.flat_map { _1.model.column_names })
          raise OptionError, "#{ratings.model.table_name} has no column #{column.to_s.inspect}.#{hint}"
        end
      end

      # The table with a row for each rating.
      def ratings = @ratings ||= @links.reverse.drop(@chain.pointed_at? ? 1 : 0).find(&:fans_out?) || @links.first

      def own_key = ratings.model.primary_key.then { _1 if _1.is_a?(String) && ratings.column(_1) }

      def serial = (ratings.table[own_key] if own_key && ratings.column(own_key).type == :integer)

      # Databases disagree on where NULL sorts, so it is put first by hand.
      def chronology
        [*([Arel::Nodes::Grouping.new(@timestamp.not_eq(nil)), @timestamp] if @timestamp), *[serial].compact]
      end

      def joins_items?
        used = [score&.node, @timestamp].grep(Arel::Attributes::Attribute).map(&:relation)
        !@chain.pointed_at? || @chain.narrows_items? || used.include?(@links.last.table) ||
          options[:score].is_a?(Arel::Nodes::SqlLiteral)
      end

      def scoped(relation)
        scope = options[:scope] or return relation
        base = ratings.model.unscoped
        narrowed = base.scoping { scope.arity.zero? ? base.instance_exec(&scope) : scope.call(base) }
        Check.one(:scope, narrowed, { "a lambda that returns a relation of #{ratings.model}" => ActiveRecord::Relation })
        return relation.merge(narrowed.only(:where)) if narrowed.values.except(:where, :order, :references).empty?

        # Joins, limits and groups stay inside a subquery, where they cannot repeat or reshape the ratings.
        relation.where(batch_key.in(Internals.subquery(narrowed.reselect(batch_key.name))))
      end

      def default_scopes
        @links[...-1].filter_map do |link|
          key = link.model.primary_key
          Chain.joining_default_scope(link.model)&.then { link.table[key].in(Internals.subquery(_1.reselect(key))) }
        end
      end

      def tenant_conditions(links = @links[...-1])
        tenancy = @recommender.tenancy
        links.select { tenancy.divides?(_1.model) }.map do |link|
          column = link.table[tenancy.column]
          Array.wrap(tenancy.values(@tenant)).presence&.map { column.eq(_1) }&.inject(:or) || column.eq(nil)
        end
      end

      # A default scope on the current tenant gives way to the tenant that is asked for.
      def conditions(join)
        Chain.conditions(join.right.expr).reject do |condition|
          left = condition.try(:left)
          @recommender.tenancy.column && left.try(:name).to_s == @recommender.tenancy.column &&
            !condition.try(:right).is_a?(Arel::Attributes::Attribute)
        end
      end

      def without_tenant(join)
        join.right ? join.class.new(join.left, Arel::Nodes::On.new(Arel::Nodes::And.new(conditions(join)))) : join
      end
    end
  end
end
