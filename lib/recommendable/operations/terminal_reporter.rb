# frozen_string_literal: true

module Recommendable
  module Operations
    # Follows a recompute in one line with a bar, which is redrawn in place.
    class TerminalReporter < LogReporter
      WIDTH = 30
      ERASE = "\r\e[K"

      private

      def interval = 0.1

      def show(phase, fraction, left)
        bar = ("#" * (fraction * WIDTH)).ljust(WIDTH, ".")
        @out.print "#{ERASE}  #{phase.to_s.ljust(16)} [#{bar}] #{(fraction * 100).floor}%#{left}"
        @out.flush
      end

      def say(line) = super("#{ERASE}#{line}")
    end
  end
end
