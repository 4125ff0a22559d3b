# frozen_string_literal: true

module Recommendable
  # Gives models +acts_as_recommendable+, and nothing else.
  module Macro
    OLDEST_RAILS = Gem::Version.new("7.2")

    def acts_as_recommendable(association = nil, **options, &block)
      if ActiveRecord.version < OLDEST_RAILS
        raise Error, "recommendable needs ActiveRecord #{OLDEST_RAILS} or later, not #{ActiveRecord.version}"
      end

      definition = Definition.new(self, association, options, &block)
      Definition::Registry.add(definition)
      Installer.install(definition)
      definition
    end
  end
end
