# frozen_string_literal: true

require "active_job"

module Recommendable
  # Makes the build of one recommender and tenant, or with +shards:+ starts it.
  class BuildJob < ActiveJob::Base
    queue_as { Recommendable.config.queue }

    discard_on BusyError

    def perform(*target_arguments, force: false)
      Target.find(*target_arguments) do |target|
        if target.split_across_jobs?
          dispatch(target, force:)
        else
          Recompute.new(target, force:).run(job: job_id)
        end
      end
    end

    private

    def dispatch(target, force:)
      Recompute::Dispatch.new(target, force:).run(job: job_id) do |token, number|
        enqueued = ShardJob.perform_later(*target.arguments, token, number)
        raise Error, "the queue did not take a job" unless enqueued
      end
    end
  end
end
