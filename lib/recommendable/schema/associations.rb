# frozen_string_literal: true

module Recommendable
  class Schema
    # Finds the app's associations, and reads the joins that ActiveRecord makes for them.
    module Associations
      class << self
        def find(model, name)
          found = model.reflect_on_association(name)
          return found if found

          suggestion = Wording.suggestion(name, model.reflections.keys.map(&:to_sym))
          raise OptionError, "there is no association #{name.inspect}.#{suggestion}"
        end

        # The association of a signal. It is declared here if the model has only the one that it goes through.
        def through(model, signal)
          name = signal.association
          declare(model, name, signal.options) unless model.reflect_on_association(name)
          reflection = Internals.reflection(model, name)
          unless reflection.through_reflection? || signal.item
            raise OptionError, "#{name} must be a has_many :through or has_and_belongs_to_many association"
          end

          reflection.check_validity!
          reflection
        rescue ActiveRecord::HasManyThroughSourceAssociationNotFoundError => e
          raise OptionError, e.message
        end

        # The model that the macro's own association names, where every signal finds its items by SQL.
        def named_model(model, name)
          reflection = model.reflect_on_association(name)
          found = reflection ? target_model(reflection) : name.to_s.classify.safe_constantize
          found || raise(OptionError, "there is no model #{name.to_s.classify}, for item: to point at")
        end

        def check_key(model, name)
          return if model.columns_hash.key?(name.to_s)

          suggestion = Wording.suggestion(name, model.column_names)
          raise OptionError, "#{model.table_name} has no column #{name.to_s.inspect} to join by. " \
                             "Add it, or name another as the association's foreign_key.#{suggestion}"
        end

        # A model that is not reloaded holds on to the classes that its associations first found.
        def target_model(reflection) = reflection.klass.name.safe_constantize || reflection.klass

        # ActiveRecord would rename the tables of such a scope but not its conditions, so it is applied apart.
        def joining_default_scope(model)
          scope = model.default_scoped
          scope if scope.joins_values.any? || scope.left_outer_joins_values.any? || scope.eager_loading?
        end

        def table_name(table) = table.try(:table_name) || table.try(:name)

        # The conditions that a join has, one by one.
        def conditions(join) = terms(join.right.expr)

        private

        def declare(model, name, options)
          path = options.slice(:through, :source).transform_values(&:to_sym)
          rows = find(model, path.fetch(:through, name))
          find(rows.klass, path[:source]) if path[:source]
          model.has_many(name, **path)
        end

        def terms(node)
          node.is_a?(Arel::Nodes::And) ? node.children.flat_map { |child| terms(child) } : [node]
        end
      end
    end
  end
end
