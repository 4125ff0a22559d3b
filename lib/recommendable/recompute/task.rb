# frozen_string_literal: true

module Recommendable
  class Recompute
    # One job's share of a build, made from the snapshot. It may be run any number of times, even at once.
    # Whichever task ends last switches the build.
    class Task
      SNAPSHOT = :snapshot
      TIMELINE = :timeline

      def self.partition_kind(part) = :"partition_#{Options::Parts.side(part)}"

      def initialize(target, token, number)
        @target = target
        @claim = Store::Claim.new(target.store, token, number)
      end

      def run
        @claim.take { |task, options| make(task, options) }
        return unless @claim.all_done?

        build = @claim.publish { |running| finish(running) }
        Announcement.around(@target) { build }
      rescue Store::Claim::Lost
        nil
      end

      def give_up(error)
        @claim.fail(error)
        @target.store.builds.prune
      end

      private

      # Returns the task's details.
      def make(task, options)
        raise OptionError, "the build began with other options" if options != @target.fingerprint.options

        output = Output.new(@claim)
        dataset = output.phase(:load) { |progress| load_snapshot(task[:parts], &progress) }
        InMemory.with(dataset, @target.source, output) do |engine|
          task[:parts].map(&:to_sym).each do |part|
            if task[:share]
              engine.make_neighbors(part, share: task[:share], partition: load_partition(part))
            else
              engine.make(part)
            end
          end
        end
        output.details
      end

      # Only recommendations need the times.
      def load_snapshot(parts, &progress)
        options = Recommendable.config.to_native
        dataset = @claim.with_chunks(SNAPSHOT) do |snapshot|
          load = ->(timeline) { Native::Dataset.load(snapshot, timeline, options, &progress) }
          timed = @claim.with_chunks(TIMELINE, &load) if parts.include?("recommendations")
          timed || load.call(nil)
        end
        dataset || raise(FormatError, "the build's packed ratings are missing")
      end

      def load_partition(part)
        @claim.with_chunks(Task.partition_kind(part)) { |chunks| Native::Partition.load(chunks) }
      end

      # Returns the build's final details. The snapshot holds every rating, and must not outlive the work.
      def finish(build)
        partitions = Options::Parts::SIMILAR.map { |part| Task.partition_kind(part) }
        [SNAPSHOT, TIMELINE, *partitions].each { |kind| @target.store.lists.delete(build.id, kind) }

        details = build.details.except(:tasks, *Store::Lease::HOLDER)
        build.tasks.inject(details) { |all, task| Output.combine(all, task[:done]) }
      end
    end
  end
end
