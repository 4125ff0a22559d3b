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
      def reflection(recommender)
        model, name, through = recommender.model, recommender.association, recommender.options[:through]&.to_sym
        model.has_many(name, through:) if !model.reflect_on_association(name) && model.reflect_on_association(through || name)
        reflection = Internals.reflection(model, name) or missing(model, through || name)
        return reflection if reflection.through_reflection?

        raise OptionError, "#{name} must be a has_many :through or has_and_belongs_to_many association"
      end

      # ActiveRecord would rename the tables of such a scope but not its conditions, so it is applied apart.
      def joining_default_scope(model)
        model.default_scoped.then { _1 if _1.joins_values.any? || _1.left_outer_joins_values.any? || _1.eager_loading? }
      end

      private

      def missing(model, name)
        raise OptionError, "there is no association #{name.inspect}.#{Check.hint(name, model.reflections.keys.map(&:to_sym))}"
      end
    end

    attr_reader :users, :items, :models

    def initialize(recommender)
      @recommender = recommender
      @reflection = self.class.reflection(recommender)
      @reflection.check_validity!
      @models = @reflection.chain.reverse.map(&:klass)
      check_keys
      check_through

      first, *, last = walk.first
      @users = Side.new(:users, recommender.model, first.tie.right.name.to_s)
      @items = Side.new(:items, last.model, pointed_at? ? last.tie.left.name.to_s : last.model.primary_key)
    end

    # The links, and all joins including those that scopes add. Made afresh, since scopes may depend on the time.
    def walk
      scopes = models.map { self.class.joining_default_scope(_1) ? _1.unscoped : _1.default_scoped }
      joins = Internals.joins(@recommender.model, @recommender.association, scopes)
      before = @recommender.model.arel_table
      links = models.map do |model|
        # A scope's own joins to the same table come first.
        joins.filter_map { link_to(model, before, _1) }.last.tap { before = _1.table }
      end
      [links, joins]
    end

    # Whether the last table before the items holds their keys.
    def pointed_at? = last_step.belongs_to?

    # Whether the association says more about the items than their model does.
    def narrows_items? = @reflection.constraints.any?

    def self.conditions(node)
      node.is_a?(Arel::Nodes::And) ? node.children.flat_map { conditions(_1) } : [node]
    end

    private

    def last_step(reflection = @reflection) = reflection.through_reflection? ? last_step(reflection.source_reflection) : reflection

    def link_to(model, before, join)
      return unless join.right && (join.left.try(:table_name) || join.left.name) == model.table_name

      tie = self.class.conditions(join.right.expr).grep(Arel::Nodes::Equality).find do |equality|
        [equality.left, equality.right].map { _1.try(:relation)&.name } == [join.left.name, before.name]
      end
      Link.new(model, join, tie) if tie
    end

    def check_keys
      steps = @reflection.chain.values_at(0, -1)
      Side.refuse_composite(@recommender.model) if steps.last.join_foreign_key.is_a?(Array)
      Side.refuse_composite(models.last) if (pointed_at? ? steps.first.join_primary_key : models.last.primary_key).is_a?(Array)
    end

    def check_through
      through = @recommender.options[:through]&.to_sym
      names = @reflection.chain.drop(1).flat_map { [_1.name, _1.klass.table_name.to_sym] }
      return if through.nil? || names.include?(through)

      raise OptionError, "#{@reflection.name} does not go through #{through.inspect}.#{Check.hint(through, names)}"
    end
  end
end
