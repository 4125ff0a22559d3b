# frozen_string_literal: true

module Recommendable
  class Recommender
    # What a recommender is called, and what its methods are called.
    module Naming
      TASTE = %i[taste_vector taste_cluster].freeze
      TASTES = %i[taste_vectors taste_clusters].freeze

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

      def operations
        all = { item: item_operations, items: named(:similar_items_for, :recommended_for, :popular_items, *TASTES) }
        content_alone? ? all : all.merge(user: user_operations, users: named(*TASTES))
      end

      def item_operations
        similar = ["similar_items", "similar_#{association}", *options[:as]].index_with(:similar_items)
        { **similar, **named(*TASTE), similarity_to: :item_similarity }
      end

      def user_operations
        {
          **["similar_users", "similar_#{users_name}"].index_with(:similar_users),
          **["recommended_items", "recommended_#{association}"].index_with(:recommended_items),
          **named(:explain_recommendation, :predicted_rating, :predicted_ratings, :likely_to_like?, *TASTE),
          similarity_to: :user_similarity
        }
      end

      def named(*operations) = operations.index_with(&:itself)
    end
  end
end
