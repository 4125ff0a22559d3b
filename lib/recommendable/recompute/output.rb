# frozen_string_literal: true

module Recommendable
  class Recompute
    # Where an engine puts what it makes: lists and models in the store, and figures in the build's details.
    class Output
      # Lists are written this many bytes at a time, each time in a short transaction.
      WRITE_BYTES = 1_000_000
      # Left to itself, the collector lets 50 MB and more of written rows pile up.
      BATCHES_A_COLLECTION = 2

      # Figures that two sets of details both have are added up.
      def self.combine(details, more)
        details.deep_merge(more) { |_name, own, other| own && other && (own + other) }
      end

      attr_reader :details

      # +writer+ holds the right to write: a Store::Lease, or a Store::Claim.
      def initialize(writer, reporter: SilentReporter.new, guard: nil)
        @writer = writer
        @reporter = reporter
        @guard = guard
        @details = {}
      end

      def note(**details) = @details = Output.combine(@details, details)

      # Takes the numbers of users, items and ratings that were read, before any work is spent on them.
      def counted(counts)
        @guard&.check(counts)
        note(counts:)
      end

      # Times the block, and gives it a lambda for the fraction done.
      def phase(name)
        started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        progress = lambda do |fraction|
          @writer.report(phase: name, fraction:)
          @reporter.progress(name, fraction)
        end
        progress.call(0.0)

        result = yield progress
        note(timings: { name => Process.clock_gettime(Process::CLOCK_MONOTONIC) - started })
        result
      end

      # Each of these writes what it is given, and then frees it.

      def add_lists(part, lists) = note(lists: { part => write_lists(part, lists) })

      def add_members(part, lists) = write_lists(Store::ListRows.members(part), lists)

      def add_model(part, model)
        add_bytes(part, model.dump)
        counts = model.try(:stored_lists).to_h.map { |kind, lists| write_lists(kind, lists) }
        note(lists: { part => counts.first })
      ensure
        model.release
      end

      def add_bytes(kind, bytes)
        phase(:write) do
          Store::ListRows.each_chunk(bytes) { |chunk| @writer.add_lists(kind, [chunk]) }
        end
      end

      private

      # Returns their number.
      def write_lists(kind, lists)
        total = lists.size
        written = 0
        batches = 0
        phase(:write) do |progress|
          lists.each_packed(WRITE_BYTES) do |rows|
            @writer.add_lists(kind, rows)
            written += rows.size
            batches += 1
            GC.start(full_mark: false) if (batches % BATCHES_A_COLLECTION).zero?
            progress.call(written.fdiv(total))
          end
        end
        total
      ensure
        lists.release
      end
    end
  end
end
