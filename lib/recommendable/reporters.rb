# frozen_string_literal: true

module Recommendable
  # Ways to follow a recompute.
  module Reporters
    def self.for(out) = (out.tty? ? Terminal : Log).new(out)

    # Says nothing.
    class Quiet
      def started(_target) = nil

      def progress(_phase, _fraction) = nil

      def finished(_target, _build) = nil

      def failed(_target, error) = error
    end

    # Plain lines: one as each phase starts, and now and then while it lasts.
    class Log < Quiet
      INTERVAL = 15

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
        @phase, @phase_started, @shown = phase, now, nil unless phase == @phase
        return if @shown && now - @shown < self.class::INTERVAL

        @shown = now
        show(phase, fraction, time_left(fraction, now - @phase_started))
      end

      def finished(_target, build) = Summary.new(build).lines.each { say "  #{_1}" }

      def failed(target, error)
        say "  #{target} #{error.is_a?(BusyError) ? "was skipped" : "failed"}: #{error.message}"
        error
      end

      private

      def show(phase, fraction, left) = say("  #{phase}#{" #{(fraction * 100).floor}%" if fraction.positive?}#{left}")

      def say(line)
        @out.puts(line)
        @out.flush
      end

      def time_left(fraction, elapsed)
        return unless fraction.between?(0.01, 0.999) && elapsed > 0.5

        minutes, seconds = (elapsed / fraction - elapsed).ceil.divmod(60)
        format(", %<minutes>d:%<seconds>02d left", minutes:, seconds:)
      end
    end

    # One line with a bar, redrawn in place.
    class Terminal < Log
      INTERVAL = 0.1
      WIDTH = 30
      ERASE = "\r\e[K"

      private

      def show(phase, fraction, left)
        bar = ("#" * (fraction * WIDTH)).ljust(WIDTH, ".")
        @out.print "#{ERASE}  #{phase.to_s.ljust(16)} [#{bar}] #{(fraction * 100).floor}%#{left}"
        @out.flush
      end

      def say(line) = super("#{ERASE}#{line}")
    end
  end
end
