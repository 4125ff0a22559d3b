# frozen_string_literal: true

require "logger"
require "rails"
require "action_controller/railtie"
require_relative "app"

# The same models in a Rails app, for the rake task and the dashboard.
class BenchApp < Rails::Application
  config.root = File.expand_path("../../tmp/bench", __dir__)
  config.eager_load = false
  config.hosts.clear
  config.logger = Logger.new(nil)
  config.secret_key_base = "bench"
  routes.append { mount Recommendable::Engine, at: "/" }
end

User.acts_as_recommendable :books, score: :stars
