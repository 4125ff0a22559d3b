# frozen_string_literal: true

module Recommendable
  class Recompute
    # One job's share of a build, made from the snapshot. It may be run any number of times, even at once. Whichever
    # task ends last switches the build.
    class Task
      SNAPSHOT = :snapshot

      def self.partition(part) = :"partition_#{Parts.side(part)}"

      def initialize(target, token, number)
        @target = target
        @claim = Store::Claim.new(target.store, token, number)
      end

      def run
        @claim.take { |task, options| make(task, options) }
        return unless @claim.all_done?

        build = @claim.publish { clean_up(_1) }
        Recompute.announce(@target) { build }
      rescue Store::Claim::Lost
        nil
      end

      def give_up(error)
        @claim.fail(error)
        @target.store.builds.prune
      end

      private

      def make(task, options)
        recommender, output = @target.recommender, Output.new(@claim, Reporters::Quiet.new)
        raise OptionError, "the build began with other options" if options != recommender.fingerprint.options

        InMemory.with(output.phase(:load) { load(&_1) }, @target.source, output) do |engine|
          task[:parts].map(&:to_sym).each do |part|
            task[:shard] ? engine.neighbors(part, shard: task[:shard], partition: partition(part)) : engine.make(part)
          end
        end
        output.details
      end

      def load(&progress)
        bytes = @claim.bytes(SNAPSHOT)
        Native::Dataset.load(bytes, Options.native({}), &progress).tap { bytes.clear }
      end

      def partition(part) = @claim.bytes(Task.partition(part)).presence&.then { Native::Partition.load(_1) }

      # The snapshot holds every rating, and must not outlive the work.
      def clean_up(build)
        kinds = [SNAPSHOT, *Parts::SIMILAR.map { Task.partition(_1) }]
        kinds.each { |kind| @target.store.lists.delete(build.id, kind) { nil } }
        details = build.details.except(:tasks, *Store::Lease::HOLDER)
        build.tasks.pluck(:done).inject(details) { Output.combine(_1, _2) }
      end
    end
  end
end
