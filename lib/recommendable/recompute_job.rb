# frozen_string_literal: true

require "active_job"

module Recommendable
  # RecomputeJob.perform_later, or perform_later("User", "books", tenant: shop.id). From a queue, it hands each
  # recommender and tenant to a job of its own.
  class RecomputeJob < ActiveJob::Base
    queue_as { Recommendable.config.queue }

    # The work is being done, so there is nothing to retry.
    discard_on BusyError

    def perform(model = nil, name = nil, tenant: Tenancy::ALL, force: false)
      model = model&.to_s&.constantize
      return Recommendable.recompute(model, name, tenant:, force:) unless enqueued_at

      recommenders = Registry.select(model, name)
      several = Target.each(recommenders, tenant, on_error: proc {}).many?
      Recompute.all(model, name, tenant:, force:, reporter: Reporters::Quiet.new) do |target|
        job = BuildJob.new(*target.arguments, force:)
        several ? job.enqueue : job.tap { _1.job_id = job_id }.perform_now
      end
    end
  end
end
