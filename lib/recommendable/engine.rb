# frozen_string_literal: true

module Recommendable
  # mount Recommendable::Engine, at: "/recommendable"
  #
  # A plain Rack app, so that none of the dashboard is loaded before its first request.
  module Engine
    PAGES = { "" => :overview, "/explore" => :explore, "/quality" => :quality, "/map" => :map }.freeze

    def self.call(env) = Dashboard::Controller.action(PAGES.fetch(env["PATH_INFO"].chomp("/"), :missing)).call(env)
  end
end
