# frozen_string_literal: true

module Recommendable
  module Operations
    # Follows a recompute in plain lines: one as each phase starts, and now and then while it lasts.
    class LogReporter < Recompute::SilentReporter
      def initialize(out)
        super()
        @out = out
      end

      def started(target)
        @phase = nil
        say "Recomputing #{target}"
      end

      def progress(phase, fraction)
        now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        if phase != @phase
          @phase = phase
          @phase_started_at = now
        elsif now - @shown_at < interval
          return
        end

        @shown_at = now
        show(phase, fraction, time_left(fraction, now - @phase_started_at))
      end

      def finished(target, build)
        summary = BuildSummary.new(OwnFigures.new(target).of(build))
        summary.lines.each { |line| say "  #{line}" }
      end

      def failed(target, error)
        say "  #{target} #{error.is_a?(BusyError) ? "was skipped" : "failed"}: #{error.message}"
      end

      def up_to_date(target) = say("#{target} is up to date")

      private

      # Seconds between two reports of one phase.
      def interval = 15

      def show(phase, fraction, left)
        percent = " #{(fraction * 100).floor}%" if fraction.positive?
        say "  #{phase}#{percent}#{left}"
      end

      def say(line)
        @out.puts(line)
        @out.flush
      end

      def time_left(fraction, elapsed)
        return unless fraction.between?(0.01, 0.999) && elapsed > 0.5

        minutes, seconds = ((elapsed / fraction) - elapsed).ceil.divmod(60)
        format(", %<minutes>d:%<seconds>02d left", minutes:, seconds:)
      end
    end
  end
end
