# frozen_string_literal: true

module Recommendable
  class Store
    # The right to do one task of a running build. Tasks are listed in the build's details, and change only
    # under the lock of its row. The latest attempt at a task holds the claim, and every write checks that
    # first, so a job that is delivered twice cannot mix two attempts' rows.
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

      # Unless it is done, yields the task and the build's options, and keeps the details that the block
      # returns.
      def take
        start_attempt
        return if task[:done]
        raise Error, "a task was started #{MOST_ATTEMPTS} times, and never ended" if @attempt > MOST_ATTEMPTS

        done = yield task, @build.details[:options]
        while_held { task.except!(:error, :fraction).merge!(done:) }
      rescue Lost
        raise
      rescue StandardError => e
        while_held { task[:error] = Build.describe(e).truncate(100) } if @attempt
        raise
      end

      def report(fraction:, **)
        while_held { task[:fraction] = fraction.round(2) } if Time.now - @renewed_at > Lease::RENEW_EVERY
      end

      def add_lists(kind, rows)
        while_held do
          @store.lists.remove(@build.id, kind, rows.map(&:first)) if @attempt > 1
          @store.lists.insert(@build.id, kind, rows)
        end
      end

      # Yields the chunks of a kind in this build, if it has any.
      def with_chunks(kind, &block)
        between = -> { report(fraction: 0.0) }
        @store.tables.write { @store.lists.with_chunks(kind, build_id: @build.id, between:, &block) }
      end

      def all_done? = @build.tasks_done?

      # The block gets the build, and returns its final details.
      def publish
        @store.tables.transaction do
          locked { nil }
          @builds.activate(@token, yield(@build))
        end
      end

      # Fails the build, unless another delivery has done the task and the build can end without this one.
      def fail(error)
        build = @builds.latest.find { |other| other.token == @token }
        return if build&.tasks&.dig(@number, :done) && !build.tasks_done?

        @builds.fail(@token, { error: Build.describe(error) })
      end

      private

      def task = @build.tasks.fetch(@number)

      def start_attempt
        locked { task[:attempt] = task[:attempt].to_i + 1 unless task[:done] }
        @attempt = task[:attempt] unless task[:done]
      end

      def while_held
        locked do
          raise Lost, "a later attempt has this task" unless task[:attempt] == @attempt

          yield
        end
      end

      # Reads the build afresh, and saves what the block changes in the task.
      def locked
        running = { token: @token, state: "running" }
        @store.tables.transaction do
          @renewed_at = Time.now
          raise Lost, "the build has ended" unless @builds.update(running, updated_at: @renewed_at)

          @build = @builds.all.find(&:running?)
          yield
          @builds.update(running, details: @build.details.to_json)
        end
      end
    end
  end
end
