# frozen_string_literal: true

module Recommendable
  # Keeps the recommenders in step with Rails's loading of code, and adds the rake tasks.
  class Railtie < Rails::Railtie
    initializer "recommendable.autoloading", before: :setup_main_autoloader do |app|
      autoloading = Macro::Autoloading.new(Rails.autoloaders.main)
      autoloading.watch
      app.reloader.to_prepare { autoloading.restart }
    end

    rake_tasks { load "#{__dir__}/tasks.rake" }
  end
end
