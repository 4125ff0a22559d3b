# frozen_string_literal: true

require "active_job"

module Recommendable
  # Does one task of a build that a BuildJob has started.
  class ShardJob < ActiveJob::Base
    ATTEMPTS = 4

    queue_as { Recommendable.config.queue }

    # The waits come to under two minutes, well before a silent build counts as stalled.
    retry_on StandardError, attempts: ATTEMPTS, wait: :polynomially_longer do |job, error|
      job.with_task { _1.give_up(error) }
      raise error
    end

    def perform(*) = with_task(&:run)

    def with_task
      *target, token, number = arguments
      Target.find(*target) { yield Recompute::Task.new(_1, token, number) }
    end
  end
end
