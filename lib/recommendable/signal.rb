# frozen_string_literal: true

module Recommendable
  # One association that ratings come from, and the rule that turns its rows into them. The macro's own association
  # has no rule: its rows are ratings as they stand.
  class Signal
    attr_reader :rule, :options

    def initialize(model, rule, association, options)
      @model = model
      @rule = rule
      @association = association
      @options = options
    end

    def reflection
      Chain.reflection(@model, @association, **@options.slice(:through, :source).transform_values(&:to_sym))
    end

    def chain = @chain ||= Chain.new(@model, reflection, options[:through]&.to_sym)

    # Whether the SQL for its rows is sure to be the same at any time.
    def steady? = chain.unscoped? && options.slice(:scope, :half_life).empty?
  end
end
