# frozen_string_literal: true

module Recommendable
  class Store
    # The right to do one task of a running build. Tasks are listed in the build's details, and change only under the
    # lock of its row. The latest attempt at a task holds the claim, and every write checks that first, so a job that is
    # delivered twice cannot mix two attempts' rows.
    class Claim
      # The build has ended, or another attempt has the task.
      class Lost < BusyError; end

      # A task that kills its worker raises no error, and would otherwise be delivered for ever.
      MOST_ATTEMPTS = 10

      def initialize(store, token, number)
        @store = store
        @builds = store.builds
        @token = token
        @number = number
      end

      # Unless it is done, yields the task and the build's options, and keeps the details that the block returns.
      def take
        build = locked { _1[:attempt] = _1[:attempt].to_i + 1 unless _1[:done] }
        task = build.details[:tasks][@number]
        return if task[:done]

        @attempt = task[:attempt]
        raise Error, "a task was started #{MOST_ATTEMPTS} times, and never ended" if @attempt > MOST_ATTEMPTS

        done = yield task, build.details[:options]
        own { _1.replace(_1.except(:error, :fraction).merge(done:)) }
      rescue StandardError => e
        own { _1[:error] = Build.describe(e).truncate(100) } if @attempt && !e.is_a?(Lost)
        raise
      end

      def report(fraction:, **)
        own { _1[:fraction] = fraction.round(2) } if Time.now - @renewed_at > Lease::RENEW_EVERY
      end

      def add_lists(kind, rows)
        own do
          @store.lists.remove(@build.id, kind, rows.map(&:first)) if @attempt > 1
          @store.lists.insert(@build.id, kind, rows)
        end
      end

      def bytes(kind) = @store.lists.bytes_of(@build.id, kind) { report(fraction: 0.0) }

      def all_done? = @build.details[:tasks].all? { _1[:done] }

      # The block gets the build, and returns its final details.
      def publish
        @store.transaction { @builds.activate(@token, yield(locked { nil })) }
      end

      # Unless another delivery has done the task, and the build can end without this one.
      def fail(error)
        tasks = @store.write { @builds.all }.find { _1.token == @token }&.tasks.to_a
        return if tasks.dig(@number, :done) && !tasks.all? { _1[:done] }

        @builds.fail(@token, { error: Build.describe(error) })
      end

      private

      def own
        locked { |task| task[:attempt] == @attempt ? yield(task) : raise(Lost, "a later attempt has this task") }
      end

      # Yields the task to be changed, and returns the build.
      def locked
        running = { token: @token, state: "running" }
        @store.transaction do
          raise Lost, "the build has ended" unless @builds.update(running, updated_at: @renewed_at = Time.now)

          @build = @builds.all.find(&:running?)
          yield @build.details[:tasks].fetch(@number)
          @builds.update(running, details: @build.details.to_json)
          @build
        end
      end
    end
  end
end
