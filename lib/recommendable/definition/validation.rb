# frozen_string_literal: true

module Recommendable
  class Definition
    # Refuses a call of the macro whose options are wrong, or would be ignored beside its block.
    class Validation
      GROUPS = %i[scores dataset similarity model output macro association].freeze
      CANDIDATE_LISTS = %i[similar_items similar_users recommended_items].freeze
      NEED_USERS = %i[vectors clusters prototypes algorithm].freeze
      NEED_PLAIN_RATINGS = { engine: :sql, algorithm: :friends_of_friends }.freeze

      def self.refuse_composite_key(model)
        raise OptionError, "#{model.name} has a composite primary key, but users and items need a single key"
      end

      def initialize(definition, block)
        @definition = definition
        @options = definition.options
        @signals = block.signals
        @dismissals = block.dismissals
        @content = block.content
      end

      def check
        Options.check(@options, *GROUPS)
        check_candidates
        check_content_alone if @definition.content_alone?
        check_block
        check_weights
        check_keys
      end

      private

      def check_candidates
        rules = @options[:candidates]
        Options::Rule.check_all(rules, CANDIDATE_LISTS.index_with(Options::Rule::LAMBDA)) if rules.is_a?(Hash)
      end

      def check_content_alone
        if @content.empty? || @signals.any? || @dismissals.any?
          raise OptionError, "name an association, or give a block with text, tags or levenshtein"
        end

        refuse(@options.slice(*NEED_USERS, :guests))
      end

      def check_block
        if @signals.any? || @definition.content_alone?
          refuse(@options.slice(*Options.names(:association), :duplicates).except(:guests))
        end
        plain = @options.select { |name, value| NEED_PLAIN_RATINGS[name] == value }
        refuse(plain) if @signals.any? || @content.any?
        refuse(plain, beside: "guests:") if @options[:guests]
      end

      def check_weights
        return if @signals.any?(&:amounts?)
        return if (@signals + @dismissals).none? { |signal| signal.options[:weight] }

        raise OptionError, "opinions are averaged, and take weight: only beside a signal"
      end

      # The items' model is a guess that loads nothing. Whatever it misses is checked on first use.
      def check_keys
        name = @definition.association.to_s.classify
        loaded = ActiveRecord::Base.descendants.select do |model|
          model.name == name && model == name.safe_constantize
        end

        [@definition.model, *loaded].each do |model|
          Validation.refuse_composite_key(model) if Internals.composite_key_declared?(model)
        end
      end

      def refuse(options, beside: "this block")
        name, value = options.first
        raise OptionError, "#{name}: #{value.inspect} does not go with #{beside}" if name
      end
    end
  end
end
