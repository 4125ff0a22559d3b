# frozen_string_literal: true

module Recommendable
  # The dashboard and the export read lists that no user is shown, for any tenant. Such a read tells the
  # app's subscribers of no impression, and ignores scopes on the app's current tenant.
  module Preview
    class << self
      def active? = Thread.current[:recommendable_preview] == true

      # Lists that are made and loaded within the block are previews.
      def during
        earlier = Thread.current[:recommendable_preview]
        Thread.current[:recommendable_preview] = true
        yield
      ensure
        Thread.current[:recommendable_preview] = earlier
      end
    end
  end
end
