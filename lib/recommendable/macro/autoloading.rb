# frozen_string_literal: true

module Recommendable
  module Macro
    # Keeps the macro's methods in place while Rails loads and reloads an app.
    #
    # Without eager loading, Book can be asked for similar books before anything has loaded the User that
    # declares them. So the models with the macro are loaded as soon as any model has been.
    class Autoloading
      def initialize(loader)
        @loader = loader
      end

      def watch
        Installer.autoloading = self
        Definition::Registry.discovery = method(:catch_up)

        @loader.on_load do |_name, value|
          @in_use ||= value.is_a?(Class) && value.is_a?(Macro) && !value.abstract_class?
          catch_up if @in_use
        end
        @loader.on_unload { |_name, value| Definition::Registry.remove(value) if value.is_a?(Class) }
      end

      # After a reload, while no other thread is running the app's code.
      def restart
        @discovery = nil
        Schema.forget if @in_use
        Installer.wait_for_items(Definition::Registry.loaded)
        catch_up if @in_use
      end

      # Whether this thread is in the middle of one of the app's classes. Another that was loaded now could
      # inherit from half of it.
      def loading_class?
        bodies = caller_locations.select { |frame| frame.label.start_with?("<class:") }
        bodies.any? { |frame| frame.path.start_with?(*folders) }
      end

      private

      def catch_up
        @discovery ||= Discovery.new(@loader)
        @discovery.load_models unless @discovery.done? || loading_class?
        Installer.catch_up
      end

      def folders = @loader.dirs.to_a
    end
  end
end
