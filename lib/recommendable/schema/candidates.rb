# frozen_string_literal: true

module Recommendable
  class Schema
    # The +candidates:+ option: the records that a subject may be shown.
    class Candidates
      RELATION = { "a lambda that returns a relation" => ActiveRecord::Relation }.freeze

      # +models+ are those of the users and of the items.
      def initialize(option, models)
        @option = option
        @models = models
      end

      def any? = !@option.nil?

      # Whether any rule takes the subject.
      def personal? = (@option.is_a?(Hash) ? @option.values : [*@option]).any? { |rule| !rule.arity.zero? }

      # Whether the same rule holds for two lists.
      def same?(list, other) = rule(list).equal?(rule(other))

      def narrow(relation, entity, list, subject)
        rule = rule(list)
        return relation unless rule

        allowed = Options::Rule.check(:candidates, ask(rule, subject), RELATION)
        about_others?(allowed, entity) ? relation : entity.narrow(relation, allowed)
      end

      # The part of +relation+ that anyone may be shown. It is nil unless a lambda with no subject narrows it.
      def for_everyone(relation, entity, list)
        return unless rule(list)&.arity&.zero?

        narrowed = narrow(relation, entity, list, nil)
        narrowed unless narrowed.equal?(relation)
      rescue StandardError
        # It depends on who is asking after all, through Current or the like.
        nil
      end

      private

      def rule(list) = @option.is_a?(Hash) ? @option[list] : @option

      # One lambda serves lists of users and of items, and has no say over the kind that it does not return.
      def about_others?(allowed, entity)
        others = @models.map(&:base_class) - [entity.model.base_class]
        @option.is_a?(Proc) && others.include?(allowed.klass.base_class)
      end

      def ask(rule, subject)
        rule.arity.zero? ? rule.call : rule.call(subject)
      rescue NoMethodError => e
        raise unless e.receiver.equal?(subject)

        lists = Definition::Validation::CANDIDATE_LISTS.join(", ")
        asked_about = subject&.class || "nil (a visitor)"
        raise OptionError, "candidates: was asked about #{asked_about}, which has no " \
                           "#{e.name}. Handle it, or give a Hash with a lambda for some of #{lists}"
      end
    end
  end
end
