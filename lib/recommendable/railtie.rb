# frozen_string_literal: true

module Recommendable
  # Ties the registry to Rails's code loading, and adds the rake tasks.
  class Railtie < Rails::Railtie
    initializer "recommendable.registry" do |app|
      app.reloader.before_class_unload { Registry.clear }
    end

    config.after_initialize do |app|
      Registry.discovery = Discovery.new(Rails.autoloaders.main) unless app.config.eager_load
    end

    rake_tasks { load "#{__dir__}/tasks.rake" }
  end
end
