# frozen_string_literal: true

module Recommendable
  class Recommender
    # Where a recommender's users, items, ratings and content are.
    module Sources
      # The macro's own association, unless its block names others. With no association, there is content alone.
      def signals
        @signals ||= if @declaration.signals.any? || content_alone?
                       @declaration.signals
                     else
                       [Signal.new(model, nil, association, options.slice(*Declaration::READING.keys))]
                     end
      end

      def fields = @declaration.fields

      def content_alone? = @content_alone

      def chains = @chains ||= explaining { signals.map(&:chain).tap { check_chains(_1) } }

      def users = chains.first&.users

      def items = @items ||= chains.first&.items || explaining { Side.new(:items, model, model.primary_key) }

      def item_model = @item_model ||= content_alone? ? model : explaining { signals.first.reflection.klass }

      private

      def check_chains(chains)
        ends = chains.map { |chain| [chain.users, chain.items].map { "#{_1.model.base_class}.#{_1.key}" }.join(" to ") }.uniq
        raise OptionError, "all signals must lead to the same items, but lead from #{ends.join(" and from ")}" if ends.many?
        return if !friends_of_friends? || chains.first.items.model.base_class == model.base_class

        raise OptionError, "algorithm: :friends_of_friends needs an association from #{model} to #{model}"
      end

      # What the block implies, as options.
      def implied_options
        return { algorithm: :item_knn, build: %i[similar_items recommendations] } if content_alone?
        return {} if @declaration.signals.empty?

        amounts = @declaration.signals.any? { _1.rule == :amounts }
        amounts ? { feedback: :implicit, duplicates: :sum } : { feedback: :explicit, duplicates: :mean }
      end

      def check_declaration
        declared = @declaration.signals.any?
        raise OptionError, "name an association, or give a block with text, tags or levenshtein" if content_alone? && (fields.empty? || declared)

        misplaced = options.keys & [*Declaration::READING.keys, :duplicates] if declared || content_alone?
        raise OptionError, "#{misplaced.first}: does not go on a macro whose block says what is read" if misplaced&.any?

        lone = { engine: :sql, algorithm: :friends_of_friends }.find { |name, value| options[name] == value }
        raise OptionError, "#{lone.first}: #{lone.last.inspect} does not take a block" if lone && (declared || fields.any?)
      end
    end
  end
end
