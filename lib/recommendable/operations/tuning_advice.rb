# frozen_string_literal: true

module Recommendable
  module Operations
    # What the task that tunes has to say.
    class TuningAdvice
      def initialize(definition)
        @definition = definition
      end

      def trial(changes, ndcg)
        "  nDCG #{format("%.4f", ndcg)}  #{changes.empty? ? "as it is" : code(changes)}"
      end

      def conclusion(result)
        lines = result.complete ? [""] : ["The time ran out first. Raise BUDGET to try the rest.", ""]
        return lines << "Nothing did clearly better than the current options." if result.options.empty?

        options = code(@definition.options.merge(result.options))
        macro = "acts_as_recommendable #{@definition.association.inspect}, #{options}"
        lines + ["In #{@definition.model.name}, use:", "", "  #{macro}", "", *gains(result)]
      end

      private

      def gains(result)
        gains = []
        gains << "That metric makes better similar-items lists." if result.options.key?(:metric)
        if result.ndcg > result.previous_ndcg
          change = format("from %<previous_ndcg>.4f to %<ndcg>.4f", result.to_h)
          gains << "The nDCG of recommendations goes #{change}."
        end
        gains
      end

      def code(options)
        pairs = options.map do |name, value|
          case value
          when Proc, Hash then "#{name}: (as it is)"
          when Arel::Nodes::SqlLiteral then "#{name}: Arel.sql(#{value.to_s.inspect})"
          else "#{name}: #{value.inspect}"
          end
        end
        pairs.join(", ")
      end
    end
  end
end
