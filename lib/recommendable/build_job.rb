# frozen_string_literal: true

require "active_job"

module Recommendable
  # Makes the build of one recommender and tenant, or with +shards:+ starts it.
  class BuildJob < ActiveJob::Base
    queue_as { Recommendable.config.queue }

    discard_on BusyError

    def perform(*target)
      Target.find(*target) do |found|
        found.recommender.shards > 1 ? Recompute::Dispatch.new(found).run : Recompute.new(found, Reporters::Quiet.new).run
      end
    end
  end
end
