# frozen_string_literal: true

module Recommendable
  # The methods that recommenders give to models, and the choice between recommenders that share a name.
  module Accessors
    # Who receives a method (a user, an item, or the class of either), and the recommender's method behind it.
    Accessor = Struct.new(:receiver, :operation)

    USUAL_NAMES = /\A(similar|recommended_|popular_items|explain_recommendation|predicted_rating|likely_to_like|taste_)/

    class << self
      # Defines the method if some recommender offers it to the receiver.
      def install(receiver, name, discover:)
        recommenders = discover || USUAL_NAMES.match?(name) ? Registry.all : Registry.loaded
        return false if offers(recommenders, receiver, name).empty?

        methods = Module.new
        methods.define_method(name) { |*arguments, **keywords| Accessors.call(self, name, *arguments, **keywords) }
        receiver.is_a?(Class) ? receiver.extend(methods) : receiver.class.include(methods)
        true
      end

      def call(receiver, name, *arguments, by: nil, **keywords)
        recommender, accessor = choose(offers(Registry.all, receiver, name), name, by)
        recommender.read(accessor.operation, receiver, *arguments, **keywords)
      end

      private

      def offers(recommenders, receiver, name)
        recommenders.filter_map do |recommender|
          accessor = recommender.accessors[name]&.find { recommender.receives?(_1, receiver) }
          [recommender, accessor] if accessor
        end
      end

      def choose(offers, name, by)
        fitting = offers.select { |recommender, _| by.nil? || recommender.called?(by) }
        unnamed = fitting.reject { |recommender, _| recommender.options[:as] }
        fitting = unnamed if unnamed.any?
        return fitting.first if fitting.one?

        choices = offers.map { |recommender, _| "by: #{recommender.name.inspect}" }.join(" or ")
        problem = fitting.empty? ? "has no recommender #{by.inspect}" : "could mean several recommenders"
        raise OptionError, "#{name} #{problem}. Pass #{choices}"
      end
    end
  end
end
