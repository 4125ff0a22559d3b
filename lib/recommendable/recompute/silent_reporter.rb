# frozen_string_literal: true

module Recommendable
  class Recompute
    # Follows a recompute, and says nothing. Other reporters fill these methods in.
    class SilentReporter
      def started(_target) = nil

      def progress(_phase, _fraction) = nil

      def finished(_target, _build) = nil

      def failed(_target, _error) = nil

      def up_to_date(_target) = nil
    end
  end
end
