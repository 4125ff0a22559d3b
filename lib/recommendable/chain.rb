# frozen_string_literal: true

module Recommendable
  # The tables that lead from users to items, read off the joins that ActiveRecord makes for the association. So
  # scopes, STI, polymorphism and custom keys mean here just what they mean to the app.
  class Chain
    # One table of the chain: its join, and the equality that ties it to the table before.
    Link = Struct.new(:model, :join, :tie) do
      def table = join.left

      def column(name) = model.columns_hash[name.to_s]

      # Whether the table before can have many rows here.
      def fans_out? = tie.left.name.to_s != model.primary_key
    end

    class << self
      # Declares the association if the model has only the one that it goes +through+.
      def reflection(model, name, through: nil, **source)
        unless model.reflect_on_association(name)
          rows = association(model, through || name)
          source.each_value { association(rows.klass, _1) }
          model.has_many(name, through:, **source)
        end
        reflection = Internals.reflection(model, name)
        return reflection if reflection.through_reflection?

        raise OptionError, "#{name} must be a has_many :through or has_and_belongs_to_many association"
      end

      # ActiveRecord would rename the tables of such a scope but not its conditions, so it is applied apart.
      def joining_default_scope(model)
        scope = model.default_scoped
        scope if scope.joins_values.any? || scope.left_outer_joins_values.any? || scope.eager_loading?
      end

      def table_name(table) = table.try(:table_name) || table.try(:name)

      def conditions(node) = node.is_a?(Arel::Nodes::And) ? node.children.flat_map { conditions(_1) } : [node]

      def association(model, name)
        hint = -> { Check.hint(name, model.reflections.keys.map(&:to_sym)) }
        model.reflect_on_association(name) or raise OptionError, "there is no association #{name.inspect}.#{hint.call}"
      end
    end

    attr_reader :users, :items, :models

    def initialize(model, reflection, through)
      @model = model
      @reflection = reflection.tap(&:check_validity!)
      @models = reflection.chain.reverse.map(&:klass)
      check_through(through) if through

      first, last = reflection.chain.values_at(-1, 0)
      @users = Side.new(:users, model, first.join_foreign_key)
      @items = Side.new(:items, models.last, pointed_at? ? last.join_primary_key : models.last.primary_key)
    end

    # The links, and all joins including those that scopes add. Made afresh, since scopes may depend on the time.
    def walk
      defaults = models.map { Chain.joining_default_scope(_1) ? _1.unscoped : _1.default_scoped }
      joins = Internals.joins(@model, @reflection.name, defaults)
      before = @model.arel_table
      links = models.map do |model|
        # A scope's own joins to the same table come first.
        joins.filter_map { link_to(model, before, _1) }.last.tap { before = _1.table }
      end
      check_extra_joins(joins - links.map(&:join))
      [links, joins]
    end

    # Whether the last table before the items holds their keys.
    def pointed_at?
      step = @reflection
      step = step.source_reflection while step.through_reflection?
      step.belongs_to?
    end

    def steps = @reflection.chain

    # Whether the joins are sure to be the same at any time.
    def unscoped? = steps.all? { _1.constraints.empty? } && models.all? { _1.default_scoped.values.empty? }

    # Whether the association says more about the items than their model does.
    def narrows_items? = @reflection.constraints.any?

    private

    def link_to(model, before, join)
      return unless join.right && Chain.table_name(join.left) == model.table_name

      tie = Chain.conditions(join.right.expr).grep(Arel::Nodes::Equality).find do |equality|
        [equality.left, equality.right].map { _1.try(:relation)&.name } == [join.left.name, before.name]
      end
      Link.new(model, join, tie) if tie
    end

    # ActiveRecord renames a table that is joined twice, but not the conditions on it.
    def check_extra_joins(joins)
      twice = joins.map(&:left).grep(Arel::Nodes::TableAlias).first or return
      raise OptionError, "a scope of the association joins #{twice.table_name} a second time. Move it to scope:"
    end

    def check_through(through)
      names = @reflection.chain.drop(1).flat_map { [_1.name, _1.klass.table_name.to_sym] }
      return if names.include?(through)

      raise OptionError, "#{@reflection.name} does not go through #{through.inspect}.#{Check.hint(through, names)}"
    end
  end
end
