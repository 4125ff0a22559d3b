# frozen_string_literal: true

module Recommendable
  # Gives models +acts_as_recommendable+. The methods that it promises are defined on first use, because the item's
  # class may load before or after the one with the macro, and should not be loaded by it.
  module Macro
    extend ActiveSupport::Concern

    # Turns a missing method into an accessor, if a recommender has one of that name.
    module FirstUse
      private

      def method_missing(name, *arguments, **keywords, &block)
        return super unless Accessors.install(self, name, discover: !is_a?(Class))

        Accessors.call(self, name, *arguments, **keywords)
      end

      def respond_to_missing?(name, include_private) = super || Accessors.install(self, name, discover: false)
    end

    include FirstUse
    include Scores

    # The class side.
    module ClassMethods
      include FirstUse

      def acts_as_recommendable(association = nil, **options, &block)
        Registry.add(Recommender.new(self, association, options, &block))
      end
    end
  end
end
