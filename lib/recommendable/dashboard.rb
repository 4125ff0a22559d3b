# frozen_string_literal: true

require "action_controller"
require "action_view"

module Recommendable
  # Read-only pages that show what the recommenders do.
  module Dashboard
    %w[access explorer helpers map controller].each { require_relative "dashboard/#{_1}" }
  end
end
