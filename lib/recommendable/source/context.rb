# frozen_string_literal: true

module Recommendable
  class Source
    # Default scopes that depend on who is asking. A build serves everyone, so it must not be made through one.
    module Context
      # Scopes such as "not yet expired" differ from one moment to the next, and are fine.
      TIME = /'\d{4}-\d\d-\d\d[^']*'/

      class << self
        def check(recommender)
          tenancy = recommender.tenancy
          [recommender.model, *recommender.chain.models].each do |model|
            here = default_scope(model, tenancy)
            elsewhere = Thread.new { scope_or_nil(model, tenancy) }.value
            next if elsewhere ? sql(here) == sql(elsewhere) : tenancy.column

            refuse(model)
          end
        end

        def default_scope(model, tenancy)
          tenancy.divides?(model) ? model.default_scoped.unscope(where: tenancy.column) : model.default_scoped
        end

        private

        # A new thread has no Current attributes and no thread-local tenant, and some scopes fail without one.
        def scope_or_nil(model, tenancy)
          default_scope(model, tenancy)
        rescue StandardError
          nil
        end

        def sql(relation) = relation.to_sql.gsub(TIME, "")

        def refuse(model)
          raise OptionError, "the default scope of #{model.name} depends on the current request or tenant, so a " \
                             "build made now would be wrong for everyone else. Name its column with tenant:"
        end
      end
    end
  end
end
