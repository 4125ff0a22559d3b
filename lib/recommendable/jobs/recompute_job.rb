# frozen_string_literal: true

require "active_job"

module Recommendable
  # RecomputeJob.perform_later, or perform_later("User", "books", tenant: shop.id). From a queue, it hands
  # each recommender and tenant to a job of its own.
  class RecomputeJob < ActiveJob::Base
    queue_as { Recommendable.config.queue }

    # The work is being done, so there is nothing to retry.
    discard_on BusyError

    def perform(model = nil, name = nil, force: false, **options)
      run = Recompute::Run.new(model&.to_s&.constantize, name, force:, **options)
      return run.recompute unless enqueued_at

      several = run.several_targets?
      run.recompute do |target|
        job = BuildJob.new(*target.arguments, force:)
        several ? job.enqueue : perform_as_own(job)
      end
    end

    private

    # With this job's id, a second delivery can take over the build of the first.
    def perform_as_own(job)
      job.job_id = job_id
      job.perform_now
    end
  end
end
