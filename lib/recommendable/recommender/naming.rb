# frozen_string_literal: true

module Recommendable
  class Recommender
    # What a recommender is called, and what its methods are called.
    module Naming
      # Also its key in the store.
      def name = @name ||= "#{model.name}.#{options.fetch(:as, association)}"

      # Whether +by:+ means this recommender.
      def called?(by)
        return by <= model if by.is_a?(Class)

        [name, options.fetch(:as, association).to_s, users_name, users_name.singularize].include?(by.to_s)
      end

      def accessors
        @accessors ||= operations.flat_map do |receiver, names|
          names.map { |name, operation| [name.to_sym, Accessors::Accessor.new(receiver, operation)] }
        end.to_h
      end

      def receives?(accessor, receiver)
        case accessor.receiver
        in :user then receiver.is_a?(model)
        in :item then !receiver.is_a?(Class) && receiver.is_a?(item_model)
        in :items then receiver.is_a?(Class) && receiver <= item_model
        end
      end

      def item_model = @item_model ||= reflection.klass

      private

      def users_name = model.name.demodulize.underscore.pluralize

      # Where a name falls to both a user and an item, the later one here has it.
      def operations
        {
          item: ["similar_items", "similar_#{association}", *options[:as]].index_with(:similar_items),
          items: %i[similar_items_for recommended_for popular_items].index_with(&:itself),
          user: {
            **["similar_users", "similar_#{users_name}"].index_with(:similar_users),
            **["recommended_items", "recommended_#{association}"].index_with(:recommended_items),
            **%i[explain_recommendation predicted_rating predicted_ratings likely_to_like?].index_with(&:itself)
          }
        }
      end
    end
  end
end
