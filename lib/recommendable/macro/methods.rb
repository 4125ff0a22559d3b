# frozen_string_literal: true

module Recommendable
  module Macro
    # Some of a recommender's methods, for one model. The model can override them and call super.
    class Methods < Module
      def initialize(names)
        super()
        names.each do |name|
          define_method(name) do |*arguments, **keywords, &block|
            # A column or an association of the same name keeps its meaning.
            return super(*arguments, **keywords, &block) if defined?(super)

            Router.call(self, name, *arguments, **keywords)
          end
        end
      end
    end
  end
end
