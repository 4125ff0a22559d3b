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

      # By name. Where a name falls to both a user and an item, the user's comes first.
      def accessors
        @accessors ||= operations.reverse_each.with_object({}) do |(receiver, names), all|
          names.each { |name, operation| (all[name.to_sym] ||= []) << Accessors::Accessor.new(receiver, operation) }
        end
      end

      def receives?(accessor, receiver)
        case accessor.receiver
        in :user then receiver.is_a?(model)
        in :users then receiver.is_a?(Class) && receiver <= model
        in :item then !receiver.is_a?(Class) && receiver.is_a?(item_model)
        in :items then receiver.is_a?(Class) && receiver <= item_model
        end
      end

      private

      def users_name = model.name.demodulize.underscore.pluralize

      def operations = content_alone? ? item_operations : item_operations.merge(user_operations)

      def item_operations
        {
          item: {
            **["similar_items", "similar_#{association}", *options[:as]].index_with(:similar_items),
            **%i[taste_vector taste_cluster].index_with(&:itself), similarity_to: :item_similarity
          },
          items: %i[similar_items_for recommended_for popular_items taste_vectors taste_clusters].index_with(&:itself)
        }
      end

      def user_operations
        {
          user: {
            **["similar_users", "similar_#{users_name}"].index_with(:similar_users),
            **["recommended_items", "recommended_#{association}"].index_with(:recommended_items),
            **%i[explain_recommendation predicted_rating predicted_ratings likely_to_like?].index_with(&:itself),
            **%i[taste_vector taste_cluster].index_with(&:itself), similarity_to: :user_similarity
          },
          users: %i[taste_vectors taste_clusters].index_with(&:itself)
        }
      end
    end
  end
end
