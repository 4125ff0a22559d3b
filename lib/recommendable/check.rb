# frozen_string_literal: true

require "did_you_mean"

module Recommendable
  # Checks named values against rules. A rule is an Array of choices, a Range of numbers, or a Hash from a
  # description to a pattern.
  module Check
    class << self
      def all(values, rules)
        values.each do |name, value|
          rule = rules.fetch(name) { raise OptionError, "unknown option #{name.inspect}.#{hint(name, rules.keys)}" }
          one(name, value, rule)
        end
      end

      def one(name, value, rule)
        return value if follows?(value, rule)

        hint = hint(value, rule) if rule.is_a?(Array)
        raise OptionError, "#{name}: must be #{describe(rule)}, not #{value.inspect}.#{hint}"
      end

      def hint(wrong, choices)
        closest = DidYouMean::SpellChecker.new(dictionary: choices).correct(wrong.to_s).first
        closest ||= choices.find { |choice| choice.to_s.casecmp?(wrong.to_s) }
        closest ? " Did you mean #{closest.inspect}?" : ""
      end

      private

      def follows?(value, rule)
        case rule
        in Array then rule.include?(value)
        in Range then value.is_a?(rule.begin.integer? ? Integer : Numeric) && rule.cover?(value)
        in Hash then rule.values.flatten.any? { |pattern| value in ^pattern }
        end
      end

      def describe(rule)
        case rule
        in Array then "one of #{rule.map(&:inspect).join(", ")}"
        in Range then "#{rule.begin.integer? ? "an integer" : "a number"} from #{rule.begin} to #{rule.end}"
        in Hash then rule.keys.join(" or ")
        end
      end
    end
  end
end
