# frozen_string_literal: true

require "logger"
require "rails"
require "action_controller/railtie"
require "active_job/railtie"
require "active_record/railtie"
require "recommendable"

module Demo
  class Application < Rails::Application
    config.load_defaults Rails::VERSION::STRING.to_f
    config.root = File.expand_path("..", __dir__)
    config.eager_load = false
    config.enable_reloading = true
  end
end
