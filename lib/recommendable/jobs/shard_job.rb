# frozen_string_literal: true

require "active_job"

module Recommendable
  # Does one task of a build that a BuildJob has started.
  class ShardJob < ActiveJob::Base
    ATTEMPTS = 4

    queue_as { Recommendable.config.queue }

    # The waits come to under two minutes, well before a silent build counts as stalled.
    retry_on StandardError, attempts: ATTEMPTS, wait: :polynomially_longer do |job, error|
      job.with_task { |task| task.give_up(error) }
      raise error
    end

    def perform(*) = with_task(&:run)

    def with_task
      *target_arguments, token, number = arguments
      Target.find(*target_arguments) { |target| yield Recompute::Task.new(target, token, number) }
    end
  end
end
