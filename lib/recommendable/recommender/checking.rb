# frozen_string_literal: true

module Recommendable
  class Recommender
    # What a call of the macro may say.
    module Checking
      LAMBDA = { "a lambda" => Proc }.freeze
      RULES = {
        **Options::RATINGS, **Options::SIMILARITY, **Options::MODEL, **Options::EMBEDDING, **Options::CONTENT,
        **Options::OUTPUT, **Declaration::READING,
        engine: %i[native sql], shards: 1..100, as: Declaration::NAME, tenant: Declaration::NAME,
        candidates: LAMBDA.merge("a Hash of them" => Hash)
      }.freeze
      WITHOUT_BLOCK = { engine: :sql, algorithm: :friends_of_friends }.freeze

      private

      def check
        Check.all(options, RULES)
        check_declaration
        check_weights
        parts
        Check.all(options[:candidates], Candidates::LISTS.index_with(LAMBDA)) if options[:candidates].is_a?(Hash)
        [model, *loaded_item_model].each { Side.refuse_composite(_1) if Internals.composite_declared?(_1) }
      end

      # A guess that loads nothing. Whatever it misses is checked on first use.
      def loaded_item_model
        name = association.to_s.classify
        ActiveRecord::Base.descendants.select { _1.name == name && _1 == name.safe_constantize }
      end

      def check_declaration
        if content_alone? && (fields.empty? || @declaration.signals.any?)
          raise OptionError, "name an association, or give a block with text, tags or levenshtein"
        end

        refuse_beside_block(options.slice(:vectors, :clusters, :prototypes, :algorithm)) if content_alone?
        refuse_beside_block(options.slice(*Declaration::READING.keys, :duplicates)) unless own_association?
        refuse_beside_block(options.select { WITHOUT_BLOCK[_1] == _2 }) if fields.any? || !own_association?
      end

      def check_weights
        return if @declaration.amounts? || @declaration.signals.none? { _1.options[:weight] }

        raise OptionError, "opinions are averaged, and take weight: only beside a signal"
      end

      def refuse_beside_block(options)
        name, value = options.first
        raise OptionError, "#{name}: #{value.inspect} does not go with this block" if name
      end

      def check_chains(chains)
        ends = chains.map { "#{_1.users} to #{_1.items}" }.uniq
        raise OptionError, "all signals must lead to the same items, not #{ends.join(" and ")}" if ends.many?
        return if !friends_of_friends? || chains.first.items.model.base_class == model.base_class

        raise OptionError, "algorithm: :friends_of_friends needs an association from #{model} to #{model}"
      end
    end
  end
end
