# frozen_string_literal: true

module Recommendable
  class Definition
    # Every recommender that has been declared.
    module Registry
      @definitions = {}.freeze
      @lock = Mutex.new

      class << self
        # Something to call that finds the models with the macro, and those of their items.
        attr_writer :discovery

        def add(definition)
          @lock.synchronize { @definitions = @definitions.merge(definition.name => definition).freeze }
        end

        # Forgets the recommenders of a model, or all of them.
        def remove(model = nil)
          @lock.synchronize do
            kept = @definitions.select { |_name, definition| model && definition.model != model }
            @definitions = kept.freeze
          end
        end

        # Those whose models happen to be loaded.
        def loaded = @definitions.values

        def all
          @discovery&.call
          loaded
        end

        # Naming the model loads it, and with it any macro that has not run yet.
        def declared?(name)
          name.rpartition(".").first.safe_constantize
          all.any? { |definition| definition.name == name }
        end

        def select(model, name)
          Options::Rule.check(:model, model, { "a model's class" => [Class, nil] })
          return all unless model || name

          found = all.select { |definition| [model, name].compact.all? { |by| definition.called?(by) } }
          return found if found.any?

          wanted = [model&.name, name].compact.join(".")
          suggestion = Wording.suggestion(wanted, all.map(&:name))
          raise OptionError, "there is no recommender #{wanted}.#{suggestion}"
        end

        def one(model, name)
          found = select(model, name)
          return found.first if found.one?

          names = found.map(&:name).inspect
          raise OptionError, "name one recommender, by its model and association. There are: #{names}"
        end
      end
    end
  end
end
