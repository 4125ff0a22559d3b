# frozen_string_literal: true

module Recommendable
  class Definition
    # One association that ratings come from, and the rule that turns its rows into them. The macro's own
    # association has no rule: its rows are ratings as they stand.
    Signal = Struct.new(:rule, :association, :options, keyword_init: true) do
      def amounts? = rule == :amounts

      def weight = options.fetch(:weight, 1).to_f

      def half_life = options[:half_life]

      # The SQL for the item's key, where no association leads to the items.
      def item = options[:item]

      # The column that tells guests apart, in the rows that have no user.
      def guests = options[:guests]

      def with_defaults(defaults) = Signal.new(rule:, association:, options: { **defaults, **options })

      def scope = options[:scope]
    end
  end
end
