# frozen_string_literal: true

require "did_you_mean"

module Recommendable
  # What errors and reports share.
  module Wording
    class << self
      def number(count) = ActiveSupport::NumberHelper.number_to_delimited(count, delimiter: ",")

      def count(count, noun) = "#{number(count)} #{noun.pluralize(count)}"

      # The time since then, in its largest unit.
      def ago(time)
        seconds = (Time.now - time).to_i.clamp(1..)
        unit, number = ActiveSupport::Duration.build(seconds).parts.first
        "#{count(number, unit.to_s.singularize)} ago"
      end

      # A sentence that names the closest of some choices, if any is close.
      def suggestion(wrong, choices)
        closest = DidYouMean::SpellChecker.new(dictionary: choices).correct(wrong.to_s).first
        closest ||= choices.find { |choice| choice.to_s.casecmp?(wrong.to_s) }
        closest ? " Did you mean #{closest.inspect}?" : ""
      end
    end
  end
end
