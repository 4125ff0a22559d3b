# frozen_string_literal: true

module Recommendable
  class Recommender
    # Where a recommender's users, items, ratings and content are.
    module Sources
      WITHOUT_BLOCK = { engine: :sql, algorithm: :friends_of_friends }.freeze

      # The macro's own association, unless its block names others. With no association, there is content alone.
      def signals
        return @declaration.signals unless own_association?

        @signals ||= [Signal.new(model, nil, association, options.slice(*Declaration::READING.keys))]
      end

      def fields = @declaration.fields

      def content_alone? = @content_alone

      def chains = @chains ||= explaining { signals.map(&:chain).tap { check_chains(_1) } }

      def users = chains.first&.users

      def items = @items ||= chains.first&.items || explaining { Side.new(:items, model, model.primary_key) }

      # The association that a field is read through, if any.
      def reflection_of(field)
        name = field.from || (field.name if field.kind == :tags && item_model.reflect_on_association(field.name))
        name = name&.to_sym or return
        return Internals.reflection(item_model, name) unless Chain.association(item_model, name).polymorphic?

        raise OptionError, "#{name} is polymorphic, so content cannot be read through it"
      end

      # Each step of every association that is read.
      def steps = chains.flat_map(&:steps) + fields.filter_map { reflection_of(_1) }.flat_map(&:chain)

      def side(part) = public_send(Parts.side(part))

      def item_model = @item_model ||= content_alone? ? model : explaining { signals.first.reflection.klass }

      private

      def check_chains(chains)
        ends = chains.map { "#{_1.users} to #{_1.items}" }.uniq
        raise OptionError, "all signals must lead to the same items, not #{ends.join(" and ")}" if ends.many?
        return if !friends_of_friends? || chains.first.items.model.base_class == model.base_class

        raise OptionError, "algorithm: :friends_of_friends needs an association from #{model} to #{model}"
      end

      # What the block implies, as options.
      def implied_options
        return { algorithm: :item_knn, build: %i[similar_items recommendations] } if content_alone?
        return {} if @declaration.signals.empty?

        @declaration.amounts? ? { feedback: :implicit, duplicates: :sum } : { feedback: :explicit, duplicates: :mean }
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

      def own_association? = !content_alone? && @declaration.signals.empty?

      def refuse_beside_block(options)
        name, value = options.first
        raise OptionError, "#{name}: #{value.inspect} does not go with this block" if name
      end
    end
  end
end
