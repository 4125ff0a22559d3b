# frozen_string_literal: true

module Recommendable
  class Source
    # One tenant's rows of one association, as a relation.
    class Query
      attr_reader :columns

      delegate :user, :item, :time, :fields, :recency, to: :columns

      def initialize(signal, tenancy, tenant)
        @chain = signal.chain
        @tenancy = tenancy
        @scope = signal.options[:scope]
        @tenant = tenant
        @links, @joins = @chain.walk
        @columns = Columns.new(@chain, @links, signal.options)
      end

      def model = @links.first.model

      def scored? = !columns.score.nil?

      def relation(condition = nil) = (@relation ||= joined).where(condition)

      def of_users(keys) = relation(user.in(keys))

      def of_items(keys) = relation(item.in(keys))

      # The column by which batches are cut, and its table. A join table with no key of its own is cut by user.
      def ranges = columns.key ? [columns.key, table(columns.ratings)] : user_ranges

      def user_ranges = [user.node, table(@links.first)]

      # One user's rows, with their recency if they have any: a relation and its fields. The user is left blank.
      def history(key)
        rows, own = relation(user.node.eq(key)), [Field.sql("NULL", :integer), *fields.drop(1), recency].compact
        recency ? [derive(rows, own), Field.derived(own)] : [rows, own]
      end

      # The same for the rows of some users' pairs that repeat.
      def repeats(keys)
        inner = [*fields, recency, columns.copies]
        *outer, copies = Field.derived(inner)
        [derive(of_users(keys), inner).where(copies.node.gt(1)), outer]
      end

      # A window or an aggregate cannot stand inside the aggregate that packs it, so it is computed one level down.
      def derive(rows, fields)
        named = fields.zip(Field.derived(fields)).map { |inner, outer| Arel::Nodes::As.new(inner.node, outer.node) }
        bare(@links.first).from(rows.select(named), :derived)
      end

      def from(sql) = bare(@links.first).from(Arel.sql("(#{sql}) AS derived"))

      # The ratings that scope: allows.
      def scope
        base = columns.ratings.model.unscoped
        narrowed = base.scoping { @scope.arity.zero? ? base.instance_exec(&@scope) : @scope.call(base) }
        Check.one(:scope, narrowed, { "a lambda that returns a relation" => ActiveRecord::Relation })
      end

      def some_users(count) = relation.distinct.limit(count).pluck(user.node)

      private

      # Starts from the first join table. The users' table is never joined, and the items' only if it has a say.
      def joined
        first, *rest = joins_items? ? @joins : @joins.take_while { !_1.equal?(@links.last.join) }
        own = conditions(first) - [@links.first.tie]
        others = @links[...-1].flat_map { [tenant_condition(_1), default_scope_condition(_1)] }
        rows = bare(@links.first).joins(rest.map { without_tenant(_1) })
        [*own, *others.compact].inject(@scope ? scoped(rows) : rows, :where)
      end

      def table(link) = bare(link).where(tenant_condition(link))

      def joins_items? = !@chain.pointed_at? || @chain.narrows_items? || columns.use?(@links.last)

      # A link's table with no conditions, not even that of STI.
      def bare(link)
        rows = link.model.unscoped.unscope(:where)
        link.table.is_a?(Arel::Nodes::TableAlias) ? rows.from(link.table) : rows
      end

      def scoped(rows)
        narrowed = scope
        return rows.merge(narrowed.only(:where)) if narrowed.values.except(:where, :order, :references).empty?

        # Joins, limits and groups stay inside a subquery, where they cannot repeat or reshape the ratings.
        rows.where(within(columns.ratings, narrowed))
      end

      def default_scope_condition(link) = Chain.joining_default_scope(link.model)&.then { within(link, _1) }

      def within(link, rows)
        key = link.model.primary_key
        return link.table[key].in(Internals.subquery(rows.reselect(key))) if link.column(key)

        raise OptionError, "#{link.model.table_name} has no primary key, so its scopes can only use where"
      end

      def tenant_condition(link)
        return link.table[@tenancy.column].eq_any(@tenancy.values(@tenant)) if @tenancy.divides?(link.model)

        rated_by_tenant if link.equal?(@links.first) && @links[...-1].none? { @tenancy.divides?(_1.model) }
      end

      # Without this, each tenant's build would read every tenant's ratings.
      def rated_by_tenant
        users = @chain.users
        return unless @tenancy.divides?(users.model)

        columns.user.node.in(@tenancy.narrow(users.model.unscoped, @tenant).select(users.key).arel)
      end

      # A scope on the current tenant gives way to the tenant that is asked for.
      def conditions(join)
        Chain.conditions(join.right.expr).reject do |condition|
          Internals.about?(condition, @tenancy.column) && !condition.try(:right).is_a?(Arel::Attributes::Attribute)
        end
      end

      def without_tenant(join)
        join.right ? join.class.new(join.left, Arel::Nodes::On.new(Arel::Nodes::And.new(conditions(join)))) : join
      end
    end
  end
end
