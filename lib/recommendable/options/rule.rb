# frozen_string_literal: true

module Recommendable
  module Options
    # Checks named values against rules. A rule is an Array of choices, a Range of numbers, or a Hash from
    # a description to a pattern.
    module Rule
      BOOLEAN = [true, false].freeze
      NAME = { "a name" => [Symbol, String] }.freeze
      LAMBDA = { "a lambda" => Proc }.freeze

      DURATION = {
        "a duration, such as 30.days" => ->(time) { time.is_a?(Numeric) && time.to_f.positive? }
      }.freeze

      CHOSEN_OR_OFF = { ":auto" => :auto, "false" => false }.freeze
      RECENCY = CHOSEN_OR_OFF.merge("a number from 0 to 3" => 0..3).freeze
      TREND = CHOSEN_OR_OFF.merge(DURATION).freeze

      SCORES = {
        "a range of scores, such as 1..5" => lambda do |range|
          next false unless range.is_a?(Range) && [range.begin, range.end].all?(Numeric)

          within_limit = (-Native::MAX_SCORE..Native::MAX_SCORE).cover?(range)
          within_limit && range.begin < range.end && !range.exclude_end?
        end
      }.freeze

      class << self
        # Returns the values.
        def check_all(values, rules)
          values.each do |name, value|
            rule = rules.fetch(name) do
              raise OptionError, "unknown option #{name.inspect}.#{Wording.suggestion(name, rules.keys)}"
            end
            check(name, value, rule)
          end
        end

        # Returns the value.
        def check(name, value, rule)
          return value if follows?(value, rule)

          suggestion = Wording.suggestion(value, rule) if rule.is_a?(Array)
          raise OptionError, "#{name}: must be #{describe(rule)}, not #{value.inspect}.#{suggestion}"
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
end
