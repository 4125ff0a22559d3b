# frozen_string_literal: true

module Recommendable
  class Schema
    # The tables that lead from users to items for one signal, read off the joins that ActiveRecord makes
    # for its association. So scopes, STI, polymorphism and custom keys mean just what they mean to the app.
    class Chain
      # One table of the chain: its join, and the equality that ties it to the table before.
      Link = Struct.new(:model, :join, :tie) do
        def table = join.left

        def column(name) = model.columns_hash[name.to_s]

        # Whether the table before can have many rows here.
        def fans_out? = tie.left.name.to_s != model.primary_key
      end

      attr_reader :signal, :users, :items

      # +item_model+ is for a signal whose association does not lead to the items.
      def initialize(model, signal, item_model)
        @model = model
        @signal = signal
        @reflection = Associations.through(model, signal)
        @models = steps.reverse.map(&:klass)
        check_through(signal.options[:through]&.to_sym)

        @users = Entity.new(:users, model, steps.last.join_foreign_key)
        @items = signal.item ? Entity.new(:items, item_model, item_model.primary_key) : last_entity
      end

      # Returns the links, and all joins including those that scopes add. They are made afresh, since
      # scopes may depend on the time.
      def walk
        joins = Internals.joins(@model, @reflection.name, default_scopes)
        previous = @model.arel_table
        links = @models.map do |model|
          # A scope's own joins to the same table come first.
          link = joins.filter_map { |join| link_to(model, previous, join) }.last
          previous = link.table
          link
        end
        check_ties(links)
        check_extra_joins(joins - links.map(&:join))
        [links, joins]
      end

      # Whether the last table before the items holds their keys.
      def pointed_at?
        return false if signal.item

        step = @reflection
        step = step.source_reflection while step.through_reflection?
        step.belongs_to?
      end

      # Leaves out the link to the items' own table, if there is one.
      def before_items(links) = signal.item ? links : links[...-1]

      # The association's reflections, from the items back to the users.
      def steps = @reflection.chain

      # Whether the SQL for its rows is sure to be the same at any time.
      def steady?
        return false if signal.scope || signal.half_life

        steps.all? { |step| step.constraints.empty? } &&
          @models.all? { |model| model.default_scoped.values.empty? }
      end

      # Whether the association says more about the items than their model does.
      def narrows_items? = @reflection.constraints.any?

      private

      def last_entity
        key = pointed_at? ? steps.first.join_primary_key : @models.last.primary_key
        Entity.new(:items, Associations.target_model(@reflection), key)
      end

      def check_ties(links)
        [@model, *@models].each_cons(2).zip(links) do |(earlier, model), link|
          Associations.check_key(earlier, link.tie.right.name)
          Associations.check_key(model, link.tie.left.name)
        end
      end

      def default_scopes
        @models.map do |model|
          Associations.joining_default_scope(model) ? model.unscoped : model.default_scoped
        end
      end

      def link_to(model, previous, join)
        return unless join.right && Associations.table_name(join.left) == model.table_name

        tie = Associations.conditions(join).grep(Arel::Nodes::Equality).find do |equality|
          tables = [equality.left, equality.right].map { |operand| operand.try(:relation)&.name }
          tables == [join.left.name, previous.name]
        end
        Link.new(model, join, tie) if tie
      end

      # ActiveRecord renames a table that is joined twice, but not the conditions on it.
      def check_extra_joins(joins)
        twice = joins.map(&:left).grep(Arel::Nodes::TableAlias).first
        return unless twice

        raise OptionError,
              "a scope of the association joins #{twice.table_name} a second time. Move it to scope:"
      end

      def check_through(through)
        names = steps.drop(1).flat_map { |step| [step.name, step.klass.table_name.to_sym] }
        return if through.nil? || names.include?(through)

        raise OptionError,
              "#{@reflection.name} does not go through #{through.inspect}." \
              "#{Wording.suggestion(through, names)}"
      end
    end
  end
end
