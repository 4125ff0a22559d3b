# frozen_string_literal: true

module Recommendable
  module Database
    # Shares out SQLite's one write lock, for which it has no queue.
    #
    # The gem's threads wait here and not in SQLite, where before Rails 8 a waiting thread stops all others,
    # and so the one with the lock. They leave gaps, in which the app's writers find the lock free.
    class WriteTurns
      # The pause after a turn, as a share of its length.
      GAP = 0.25
      LONGEST_GAP = 0.1
      # Seconds for which another writer may keep the lock.
      PATIENCE = 60

      def initialize
        @lock = Mutex.new
        @free_at = now
      end

      # The block is run again if the database was locked.
      def take(&block)
        deadline = now + PATIENCE
        begin
          @lock.synchronize { turn(&block) }
        rescue ActiveRecord::StatementInvalid => e
          raise unless e.cause.is_a?(SQLite3::BusyException) && now < deadline

          sleep LONGEST_GAP
          retry
        end
      end

      private

      def turn
        sleep [@free_at - now, 0].max
        started = now
        result = yield
        @free_at = now + [GAP * (now - started), LONGEST_GAP].min
        result
      end

      def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    end
  end
end
