# frozen_string_literal: true

require "active_job"

module Recommendable
  # Makes the build of one recommender and tenant, or with +shards:+ starts it.
  class BuildJob < ActiveJob::Base
    queue_as { Recommendable.config.queue }

    discard_on BusyError

    def perform(*target, force: false)
      Target.find(*target) do |found|
        (found.recommender.shards > 1 ? Recompute::Dispatch : Recompute).new(found).run(job: job_id, force:)
      end
    end
  end
end
