# frozen_string_literal: true

module Recommendable
  # mount Recommendable::Engine, at: "/recommendable"
  #
  # A plain Rack app, so that none of the dashboard is loaded before its first request.
  module Engine
    PAGES = { "" => :overview, "/explore" => :explore, "/quality" => :quality, "/map" => :map }.freeze

    # Other paths are left to the app's later routes.
    def self.call(env)
      page = PAGES[env["PATH_INFO"].chomp("/")] or return [404, { ActionDispatch::Constants::X_CASCADE => "pass" }, []]
      Dashboard::Controller.action(page).call(env)
    end
  end
end
