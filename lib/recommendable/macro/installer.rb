# frozen_string_literal: true

module Recommendable
  module Macro
    # Defines a recommender's methods on its models.
    #
    # The items' model may load after the one with the macro, and must not be loaded from the middle of it.
    # So its methods wait until it can be found.
    module Installer
      @waiting = Concurrent::Set.new
      @class_ends = TracePoint.new(:end) { |trace| catch_up if trace.self < ActiveRecord::Base }

      class << self
        # The app's Autoloading, if it has any.
        attr_writer :autoloading

        def install(definition)
          Definition::Registry.discovery = method(:catch_up) unless @autoloading
          names = MethodNames.new(definition)
          unless definition.content_alone?
            define(definition, definition.model, on_record: names.on_user, on_class: names.on_user_class)
          end
          wait_for_items([definition])
          catch_up
        end

        def wait_for_items(definitions) = @waiting.merge(definitions)

        # Gives their methods to the items' models that can now be found.
        def catch_up
          return if @waiting.empty? || @autoloading&.loading_class?

          @waiting.to_a.each { |definition| install_on_items(definition) }
          # With no autoloader to tell of new classes, Ruby has to.
          @waiting.empty? || @autoloading ? @class_ends.disable : watch_class_ends
        end

        private

        def install_on_items(definition)
          return unless @waiting.delete?(definition) && Definition::Registry.loaded.include?(definition)

          names = MethodNames.new(definition)
          model = Schema.of(definition).item_model
          define(definition, model, on_record: names.on_item, on_class: names.on_item_class)
        rescue OptionError, NameError, ArgumentError, ActiveRecord::ActiveRecordError
          # Its classes are yet to come, or it is misdeclared. Then a recompute says how, and other
          # recommenders work all the same.
          @waiting << definition
        end

        def watch_class_ends
          @class_ends.enable unless @class_ends.enabled?
        end

        def define(definition, model, on_record:, on_class:)
          model.include(Relation::ScoreReaders)
          { model => on_record, model.singleton_class => on_class }.each do |owner, operations|
            Router.offer(definition, owner, operations)
            owner.include(Methods.new(operations.keys))
          end
        end
      end
    end
  end
end
