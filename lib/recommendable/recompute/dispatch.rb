# frozen_string_literal: true

module Recommendable
  class Recompute
    # Starts a build that jobs will finish: stores the ratings packed, and enqueues a job for each task.
    class Dispatch
      # Seconds to wait for an earlier build's jobs. On a slow queue, a new build would only wait as long.
      PATIENCE = 6 * 3600

      def initialize(target)
        @target = target
        @recommender = target.recommender
      end

      def run(job: nil, force: false)
        Store::Lease.hold(@target.store, job:, patience: PATIENCE) do |lease|
          output = Output.new(lease, Reporters::Quiet.new, (Guard.new(@target) unless force))
          InMemory.reading(@target.source, output) { prepare(_1, output) }
          tasks = searches.flat_map { shards(_1) } + others.map { { parts: _1 } }
          details = output.details.merge(**@recommender.fingerprint.to_h, tasks:)
          lease.hand_over(details) { tasks.each_index { enqueue(lease.token, _1) } }
        end
      ensure
        # A failure must not leave the snapshot behind.
        @target.store.builds.prune
      end

      private

      def enqueue(token, number)
        ShardJob.perform_later(*@target.arguments, token, number) or raise Error, "the queue did not take a job"
      end

      # Partitions are planned here, since floats could differ between the workers' CPUs.
      def prepare(engine, output)
        output.bytes(Task::SNAPSHOT, engine.snapshot)
        searches.each { |part| engine.partition(part)&.then { output.bytes(Task.partition(part), _1.dump) } }
      end

      # Lists that draw on content or on prototypes are made whole, by one job.
      def searches
        whole = @recommender.fields.any? || @recommender.settings[:prototypes] ? [:similar_items] : []
        @recommender.parts & (Parts::SIMILAR - whole)
      end

      def shards(part) = Array.new(@recommender.shards) { { parts: [part], shard: [_1, @recommender.shards] } }

      # Vectors and clusters share one SVD.
      def others
        embedded, single = (@recommender.parts - searches).partition { (Parts::VECTORS + Parts::CLUSTERS).include?(_1) }
        [*single.map { [_1] }, embedded].reject(&:empty?)
      end
    end
  end
end
