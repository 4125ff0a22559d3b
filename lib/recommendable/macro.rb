# frozen_string_literal: true

module Recommendable
  # Gives models +acts_as_recommendable+, and nothing else.
  module Macro
    def acts_as_recommendable(association = nil, **options, &block)
      definition = Definition.new(self, association, options, &block)
      Definition::Registry.add(definition)
      Installer.install(definition)
      definition
    end
  end
end
