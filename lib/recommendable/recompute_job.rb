# frozen_string_literal: true

require "active_job"

module Recommendable
  # RecomputeJob.perform_later, or perform_later("User", "books", tenant: shop.id).
  class RecomputeJob < ActiveJob::Base
    queue_as { Recommendable.config.queue }

    # The work is being done, so there is nothing to retry.
    discard_on BusyError

    def perform(model = nil, name = nil, tenant: Tenancy::ALL)
      Recommendable.recompute(model&.to_s&.constantize, name, tenant:)
    end
  end
end
