# frozen_string_literal: true

module Recommendable
  class Recompute
    # Starts a build that jobs will finish: stores the ratings packed, and has a job enqueued for each task.
    class Dispatch
      # Seconds to wait for an earlier build's jobs. On a slow queue, a new build would only wait as long.
      PATIENCE = 6 * 3600

      def initialize(target, force: false)
        @target = target
        @settings = target.settings
        @parts = target.definition.parts
        @guard = Guard.new(target, force:)
      end

      # Yields the build's token and each task's number, for the block to enqueue its job.
      def run(job: nil)
        Store::Lease.hold(@target.store, job:, patience: PATIENCE) do |lease|
          output = Output.new(lease, guard: @guard)
          InMemory.reading(@target.source, output) { |engine| store_input(engine, output) }

          tasks = search_tasks + other_tasks
          lease.hand_over({ **output.details, **@target.fingerprint.to_h, tasks: }) do
            tasks.each_index { |number| yield lease.token, number }
          end
        end
      ensure
        # A failure must not leave the snapshot behind.
        @target.store.builds.prune
      end

      private

      # Partitions are planned here, since floats could differ between the workers' CPUs.
      def store_input(engine, output)
        output.add_bytes(Task::SNAPSHOT, engine.snapshot)
        timeline = engine.timeline
        output.add_bytes(Task::TIMELINE, timeline) if timeline
        searches.each do |part|
          partition = engine.partition(part)
          output.add_bytes(Task.partition_kind(part), partition.dump) if partition
        end
      end

      # Similar items that draw on content or on prototypes are made whole, by one job.
      def searches
        searches = @parts & Options::Parts::SIMILAR
        @target.definition.content.any? || @settings.prototypes ? searches - [:similar_items] : searches
      end

      def search_tasks
        count = @settings.shards
        searches.flat_map do |part|
          Array.new(count) { |number| { parts: [part], share: [number, count] } }
        end
      end

      # Vectors and clusters share one SVD, and so one task.
      def other_tasks
        embedded = @parts & (Options::Parts::VECTORS + Options::Parts::CLUSTERS)
        tasks = (@parts - searches - embedded).map { |part| { parts: [part] } }
        embedded.empty? ? tasks : tasks << { parts: embedded }
      end
    end
  end
end
