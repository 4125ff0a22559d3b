# frozen_string_literal: true

module Recommendable
  class Recompute
    # Where an engine puts what it makes: lists and models go to the store, and figures into the build's details.
    class Output
      # Lists are written this many bytes at a time, each time in a short transaction.
      WRITE_BYTES = 1_000_000

      # Figures that two sets of details both have are added up.
      def self.combine(details, more) = details.deep_merge(more) { |_, own, other| own && other && (own + other) }

      attr_reader :details

      # +writer+ holds the right to write: a Store::Lease, or a Store::Claim.
      def initialize(writer, reporter, guard = nil)
        @guard = guard
        @writer = writer
        @reporter = reporter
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
        yield(progress).tap { note(timings: { name => Process.clock_gettime(Process::CLOCK_MONOTONIC) - started }) }
      end

      # Each of these frees what it is given.
      def lists(part, lists) = note(lists: { part => write_lists(part, lists) })

      def model(part, model)
        bytes(part, model.dump)
        counts = model.try(:shelves).to_a.each_with_index.map { |lists, n| write_lists(Store::Models.shelf(n), lists) }
        note(lists: { part => counts.first })
      ensure
        model.release
      end

      def bytes(kind, bytes) = phase(:write) { Store::Lists.chunks(bytes) { @writer.add_lists(kind, [_1]) } }

      # Returns their number.
      def write_lists(kind, lists)
        total, written = lists.size, 0
        phase(:write) do |progress|
          lists.each_packed(WRITE_BYTES) do |rows|
            @writer.add_lists(kind, rows)
            progress.call((written += rows.size).fdiv(total))
          end
        end
        total
      ensure
        lists.release
      end
    end
  end
end
