# frozen_string_literal: true

module Recommendable
  class Source
    # Makes sure that no scope depends on who is asking. A build serves everyone, so it must not be made
    # through one.
    class SharedScopes
      # What such scopes come to when nobody is asking.
      NOBODY = /\(1=0\)|= NULL\b/

      def initialize(schema)
        @schema = schema
        @tenancy = schema.tenancy
      end

      # Yields with the app's current tenant set, if it has said how, or else only if no scope needs that.
      def enter(tenant, &block)
        return @tenancy.switch.call(tenant, &block) if @tenancy.switch

        refuse_forgotten_tenant if @schema.definition.settings.tenant.nil?
        @schema.models.uniq.each { |model| check(model) { model.default_scoped } }
        @schema.steps.each do |step|
          step.constraints.each { |scope| check(step.klass) { Internals.apply_scope(step.klass, scope) } }
        end
        yield
      end

      private

      # The scope of acts_as_tenant takes in every tenant while none is set, so only the model can tell.
      def refuse_forgotten_tenant
        model = @schema.models.find { |other| other.try(:scoped_by_tenant?) }
        return unless model

        raise OptionError, "#{model.name} is kept apart by tenant. Name the column with tenant:, " \
                           "or pass tenant: false to learn from all tenants together"
      end

      def check(model, &scope)
        here = attempt(&scope)
        refuse(model, "fails (#{here.message})") if here.is_a?(StandardError)
        refuse(model, "finds nothing") if here.to_sql.match?(NOBODY)

        # A new thread has no Current attributes and no thread-local tenant.
        elsewhere = Thread.new { attempt(&scope) }.value
        refuse(model, "depends on the current request") unless same?(here, elsewhere)
      end

      # Some scopes raise when there is no current tenant.
      def attempt
        @tenancy.lift(yield)
      rescue StandardError => e
        e
      end

      def same?(here, elsewhere)
        return Database.timeless(here) == Database.timeless(elsewhere) unless elsewhere.is_a?(StandardError)

        !@tenancy.column.nil? && !here.to_sql.match?(/WHERE.*\b#{@tenancy.column}\b/)
      end

      def refuse(model, fault)
        advice = "name its column with tenant:"
        advice = "say how to set one, with config.with_tenant" if @tenancy.column
        raise OptionError, "a scope of #{model.name} #{fault}, so a build made through it would be wrong. " \
                           "If it follows the current tenant, #{advice}"
      end
    end
  end
end
