# frozen_string_literal: true

module Recommendable
  class Recompute
    # Starts a build that jobs will finish: reads the ratings once, stores them packed, and enqueues a job for each task.
    class Dispatch
      def initialize(target)
        @target = target
        @recommender = target.recommender
      end

      def run
        Store::Lease.hold(@target.store) do |lease|
          output = Output.new(lease, Reporters::Quiet.new)
          InMemory.reading(@target.source, output) { prepare(_1, output) }
          tasks = searches.flat_map { shards(_1) } + others.map { { parts: _1 } }
          lease.hand_over(output.details.merge(options: @recommender.fingerprint, tasks:)) do
            tasks.each_index { ShardJob.perform_later(*@target.arguments, lease.token, _1) or raise Error, "a job was not enqueued" }
          end
        end
      end

      private

      # Partitions are planned here, since floats could differ between the workers' CPUs.
      def prepare(engine, output)
        output.bytes(Task::SNAPSHOT, engine.snapshot)
        searches.each { |part| engine.partition(part)&.then { output.bytes(Task.partition(part), _1.dump) } }
      end

      # Lists that draw on content or on prototypes are made whole, by one job.
      def searches
        whole = @recommender.fields.any? || @recommender.settings[:prototypes] ? [:similar_items] : []
        @recommender.parts & (%i[similar_items similar_users] - whole)
      end

      def shards(part) = Array.new(@recommender.shards) { { parts: [part], shard: [_1, @recommender.shards] } }

      # Vectors and clusters share one SVD.
      def others
        embedded, single = (@recommender.parts - searches).partition { Options::EMBEDDED.include?(_1) }
        [*single.map { [_1] }, embedded].reject(&:empty?)
      end
    end
  end
end
