# frozen_string_literal: true

module Recommendable
  class Source
    # One tenant's rows of one association, as a relation.
    class Rows
      RELATION = { "a lambda that returns a relation" => ActiveRecord::Relation }.freeze

      attr_reader :columns

      delegate :user, :item, :score, :time, :order, :expressions, :recency, to: :columns
      delegate :signal, to: :@chain

      def initialize(chain, tenancy, tenant)
        @chain = chain
        @tenancy = tenancy
        @tenant = tenant
        @links, @joins = chain.walk
        @columns = Schema::RatingColumns.new(chain, @links)
      end

      def model = @links.first.model

      def relation(condition = nil)
        @relation ||= joined
        @relation.where(condition)
      end

      def users_in(keys) = user.in(keys.reject { |key| key.to_s.start_with?(Definition::GUEST) })

      def of_users(keys) = relation(users_in(keys))

      def unmerged = self

      def guests? = false

      def of_items(keys) = relation(item.in(keys))

      def some_users(count) = keys(relation.distinct.limit(count), %i[users]).flatten.compact

      # The keys that a relation of these rows has, of the :users or the :items or both.
      def keys(rows, sides)
        nodes = sides.map { |side| (side == :users ? user : item).readable }
        found = model.with_connection { |connection| connection.select_rows(rows.select(nodes).arel) }
        entities = sides.map { |side| @chain.public_send(side) }
        found.map { |row| entities.zip(row).map { |entity, key| key && entity.stored_key(key.to_s) } }
      end

      # The column by which batches are cut, and its table. One with no key of its own is cut by user.
      def ranges = columns.key ? [columns.key, own_table(columns.ratings)] : user_ranges

      def user_ranges = [user.node, own_table(@links.first)]

      # Which fields a history has.
      def history_shape = { scored: !score.nil?, timed: !time.nil?, ordered: !recency.nil? }

      # One user's rows, with their time and their revision if they have any. Returns a relation and its
      # expressions, in which the user is left blank.
      def history(key, condition = nil)
        events(relation(user.node.eq(key)).where(condition), Database::Expression.null)
      end

      # The same for many users, who are named.
      def histories(keys) = events(of_users(keys), user)

      # The same for the rows of some users' pairs that repeat.
      def repeats(keys)
        selected = [*expressions, recency, columns.copies]
        *outer, copies = Database::Expression.derived(selected)
        [derive(of_users(keys), selected).where(copies.node.gt(1)), outer]
      end

      # A window or an aggregate cannot stand inside the aggregate that packs it, so it is computed one
      # level down.
      def derive(rows, expressions)
        names = Database::Expression.derived(expressions)
        named = expressions.zip(names).map { |inner, outer| Arel::Nodes::As.new(inner.node, outer.node) }
        bare_table(@links.first).from(rows.select(named), :derived)
      end

      def from(sql) = bare_table(@links.first).from(Arel.sql("(#{sql}) AS derived"))

      # The ratings that scope: allows.
      def scope
        rule = @chain.signal.scope
        all = columns.ratings.model.unscoped
        allowed = all.scoping { rule.arity.zero? ? all.instance_exec(&rule) : rule.call(all) }
        Options::Rule.check(:scope, allowed, RELATION)
        Schema::ScopeCheck.new(@chain, @links, columns.ratings.model).check(allowed)
        allowed
      end

      private

      def events(rows, user)
        selected = [user, item, score, time, *revision].compact
        return [rows, selected] if columns.sortable?

        [derive(rows, selected), Database::Expression.derived(selected)]
      end

      # A row's order, and when it was last changed. The core sorts a history by these.
      def revision
        return [] unless recency

        fields = columns.sortable? ? [order, columns.timestamp&.stamp] : [recency, nil]
        fields.map { |field| field || Database::Expression.null }
      end

      # Rows that belong to guests are read apart.
      def whose
        user.node.not_eq(nil).or(columns.guest.eq(nil)).or(named_guest.not) if columns.guest
      end

      def named_guest = Database.adapter_of(model).as_text(columns.guest).not_eq("")

      # Starts from the first join table. The users' table is never joined, and the items' only if it has a
      # say.
      def joined
        joins = joins_items? ? @joins : @joins.take_while { |join| !join.equal?(@links.last.join) }
        first, *later = joins
        rows = bare_table(@links.first).joins(later.map { |join| without_tenant(join) })
        rows = within_scope(rows) if @chain.signal.scope

        own = conditions(first) - [@links.first.tie]
        others = @chain.before_items(@links).flat_map do |link|
          [tenant_condition(link), default_scope_condition(link)]
        end
        [*own, *others, whose].compact.inject(rows, :where)
      end

      def joins_items? = !@chain.pointed_at? || @chain.narrows_items? || columns.use?(@links.last)

      def own_table(link) = bare_table(link).where(tenant_condition(link))

      # A link's table with no conditions, not even that of STI.
      def bare_table(link)
        rows = link.model.unscoped.unscope(:where)
        link.table.is_a?(Arel::Nodes::TableAlias) ? rows.from(link.table) : rows
      end

      # Joins, limits and groups stay inside a subquery, where they cannot repeat or reshape the ratings.
      def within_scope(rows)
        allowed = scope
        return rows.merge(allowed.only(:where)) if allowed.values.except(:where, :order, :references).empty?

        rows.where(key_among(columns.ratings, allowed))
      end

      def default_scope_condition(link)
        allowed = Schema::Associations.joining_default_scope(link.model)
        key_among(link, allowed) if allowed
      end

      def key_among(link, rows)
        key = link.model.primary_key
        return link.table[key].in(Internals.subquery(rows.reselect(key))) if link.column(key)

        raise OptionError, "#{link.model.table_name} has no primary key, so its scopes can only use where"
      end

      def tenant_condition(link)
        if @tenancy.divides?(link.model)
          return link.table[@tenancy.column].eq_any(@tenancy.values(@tenant, link.model))
        end

        undivided = @chain.before_items(@links).none? { |other| @tenancy.divides?(other.model) }
        rated_by_tenant if undivided && link.equal?(@links.first)
      end

      # Without this, each tenant's build would read every tenant's ratings.
      def rated_by_tenant
        keys = { @chain.users => user, @chain.items => item }
        entity = keys.keys.find { |side| @tenancy.divides?(side.model) }
        entity&.points_into(keys.fetch(entity), @tenancy.narrow(entity.model.unscoped, @tenant))
      end

      # A scope on the current tenant gives way to the tenant that is asked for.
      def conditions(join)
        Schema::Associations.conditions(join).reject do |condition|
          between_columns = condition.try(:right).is_a?(Arel::Attributes::Attribute)
          Internals.about?(condition, @tenancy.column) && !between_columns
        end
      end

      def without_tenant(join)
        return join unless join.right

        join.class.new(join.left, Arel::Nodes::On.new(Arel::Nodes::And.new(conditions(join))))
      end
    end
  end
end
