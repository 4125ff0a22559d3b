# frozen_string_literal: true

module Recommendable
  class Recompute
    # Tells the app's subscribers of a new build.
    module Announcement
      # The block publishes the build. It is announced once those that it replaces are deleted.
      def self.around(target)
        payload = { recommender: target.definition.name, tenant: target.tenant }
        ActiveSupport::Notifications.instrument("build.recommendable", payload) do
          build = yield
          target.store.builds.prune
          payload[:build] = build
        end
      end
    end
  end
end
