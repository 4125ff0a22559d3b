# frozen_string_literal: true

module Recommendable
  # The +candidates:+ option: the records that a subject may be shown.
  module Candidates
    LISTS = %i[similar_items similar_users recommended_items].freeze

    class << self
      def narrow(relation, side, recommender, list, subject)
        option = recommender.options[:candidates]
        rule = rule(recommender, list) or return relation

        allowed = ask(rule, subject)
        Check.one(:candidates, allowed, { "a lambda that returns a relation" => ActiveRecord::Relation })
        # One lambda serves lists of users and of items, and has no say over the kind that it does not return.
        others = [recommender.model, recommender.item_model].map(&:base_class) - [side.model.base_class]
        return relation if option.is_a?(Proc) && others.include?(allowed.klass.base_class)

        side.narrow(relation, allowed)
      end

      # The part of +relation+ that anyone may be shown. Nil unless a lambda with no subject narrows it.
      def for_everyone(relation, side, recommender, list)
        return unless rule(recommender, list)&.arity&.zero?

        narrowed = narrow(relation, side, recommender, list, nil)
        narrowed unless narrowed.equal?(relation)
      rescue StandardError
        # It depends on who is asking after all, through Current or the like.
        nil
      end

      private

      def rule(recommender, list)
        option = recommender.options[:candidates]
        option.is_a?(Hash) ? option[list] : option
      end

      def ask(rule, subject)
        rule.arity.zero? ? rule.call : rule.call(subject)
      rescue NoMethodError => e
        raise unless e.receiver.equal?(subject)

        raise OptionError, "candidates: was asked about #{subject&.class || "nil (a visitor)"}, which has no " \
                           "#{e.name}. Handle it, or give a Hash with a lambda for some of #{LISTS.join(", ")}"
      end
    end
  end
end
