# frozen_string_literal: true

module Recommendable
  # mount Recommendable::Engine, at: "/recommendable"
  #
  # It is mounted like a Rails engine, but is a plain Rack app, so that
  # none of the dashboard is loaded before its first request.
  module Engine
    # Other paths are left to the app's later routes.
    def self.call(env)
      page = Dashboard::Helpers::PAGES[env["PATH_INFO"].chomp("/")]
      return [404, { ActionDispatch::Constants::X_CASCADE => "pass" }, []] unless page

      Dashboard::Controller.action(page).call(env)
    end
  end
end
