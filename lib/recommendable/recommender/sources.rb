# frozen_string_literal: true

module Recommendable
  class Recommender
    # Where a recommender's users, items, ratings and content are.
    module Sources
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

      # What the block implies, as options.
      def implied_options
        return { algorithm: :item_knn, build: %i[similar_items recommendations] } if content_alone?
        return {} if @declaration.signals.empty?
        return { feedback: :implicit, duplicates: :sum, fresh: @declaration.fresh_amount } if @declaration.amounts?

        { feedback: :explicit, duplicates: :mean, range: @declaration.range }
      end

      def own_association? = !content_alone? && @declaration.signals.empty?
    end
  end
end
