# frozen_string_literal: true

require "securerandom"
require "socket"

module Recommendable
  class Store
    # The right to write one new build, held as its "running" row. Advisory locks would not do: SQLite has
    # none, and a transaction pooler loses them. Every write renews the lease first, so a holder that was
    # given up for dead can do no harm.
    class Lease
      # Seconds of silence after which a holder on another machine counts as dead.
      TIMEOUT = 300
      RENEW_EVERY = 2
      HOLDER = %i[host machine pid job].freeze

      # The tokens of this process's own leases, which tell it from a dead one that had the same pid.
      HELD = Concurrent::Set.new

      class << self
        # A +job+ that is delivered again takes over from its earlier self.
        def hold(store, job: nil, patience: TIMEOUT)
          lease = new(store, job, patience)
          lease.acquire
          store.builds.prune { lease.report }
          yield lease
        rescue Exception => e # rubocop:disable Lint/RescueException -- Ctrl-C must free the lease too
          lease&.fail(e)
          raise
        ensure
          HELD.delete(lease&.token)
        end

        def abandoned?(build)
          return true if build.updated_at < Time.now - TIMEOUT
          return false unless build.details[:machine] == Machine.identity

          pid = build.details[:pid]
          pid == Process.pid ? !HELD.include?(build.token) : !alive?(pid)
        end

        private

        def alive?(pid)
          Process.kill(0, pid).positive?
        rescue Errno::ESRCH
          false
        rescue Errno::EPERM
          true
        end
      end

      attr_reader :token

      def initialize(store, job, patience)
        @store = store
        @tables = store.tables
        @builds = store.builds
        @patience = patience
        @token = SecureRandom.hex(12)
        @details = { host: Socket.gethostname, machine: Machine.identity, pid: Process.pid, job: }.compact
      end

      def acquire
        holder = @builds.latest.find(&:running?)
        @builds.update({ token: holder.token, state: "running" }, state: nil) if holder && outranks?(holder)

        HELD << token
        format_version = Native::FORMAT_VERSION
        @id = @builds.insert(state: "running", token:, format_version:, details: @details.to_json)
        @renewed_at = Time.now
      rescue ActiveRecord::RecordNotUnique
        by = " by #{holder.maker}, since #{holder.started_at}" if holder
        raise BusyError, "#{@store} is already being recomputed#{by}", cause: nil
      end

      def report(**details)
        @details.merge!(details)
        renew if Time.now - @renewed_at > RENEW_EVERY
      end

      def add_lists(kind, rows)
        @tables.transaction do
          renew
          @store.lists.insert(@id, kind, rows)
        end
      end

      # Switches readers to the new build in one transaction, and returns it.
      def publish(details)
        @tables.transaction do
          renew
          @builds.activate(token, details)
        end
      end

      # Leaves the build to the jobs that the block enqueues. Until it has, the build dies with this process.
      def hand_over(details)
        @details = details.merge(@details.slice(*HOLDER))
        renew
        yield
        @tables.transaction do
          next unless @builds.update({ token:, state: "running" }, updated_at: Time.now)

          running = @builds.all.find(&:running?)
          @builds.update({ token: }, details: running.details.except(*HOLDER).to_json)
        end
      end

      def fail(error)
        return unless @id

        @tables.write { |connection| connection.verify! unless connection.transaction_open? }
        @builds.fail(token, @details.slice(:host, :pid, :phase).merge(error: Build.describe(error)))
      rescue ActiveRecord::ActiveRecordError
        # The database is out of reach. The first error says so, and the next run takes the lease over.
        nil
      end

      private

      def outranks?(holder)
        handed_over = holder.details[:host].nil?
        return holder.updated_at < Time.now - @patience if handed_over

        same_job = @details.key?(:job) && holder.details[:job] == @details[:job]
        same_job || Lease.abandoned?(holder)
      end

      def renew
        @renewed_at = Time.now
        running = { token:, state: "running" }
        return if @builds.update(running, details: @details.to_json, updated_at: @renewed_at)

        raise BusyError, "#{@store} was taken over by another process after #{TIMEOUT} seconds of silence"
      end
    end
  end
end
