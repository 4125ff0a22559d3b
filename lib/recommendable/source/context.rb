# frozen_string_literal: true

module Recommendable
  class Source
    # Scopes that depend on who is asking. A build serves everyone, so it must not be made through one.
    class Context
      # Scopes such as "not yet expired" differ from one moment to the next, and are fine.
      TIME = /'\d{4}-\d\d-\d\d[^']*'/
      # What such scopes come to when nobody is asking.
      NOBODY = /\(1=0\)|= NULL\b/

      def initialize(recommender)
        @recommender = recommender
        @tenancy = recommender.tenancy
      end

      # Yields with the app's current tenant set, if it has said how, and otherwise only if no scope needs that.
      def enter(tenant, &block)
        with_tenant = Recommendable.config.with_tenant if @tenancy.column
        return with_tenant.call(tenant, &block) if with_tenant

        scopes.each { |model, scope| check(model, scope) }
        yield
      end

      private

      # Pairs of a model and a lambda for one of its scopes.
      def scopes
        steps = @recommender.steps
        defaults = [@recommender.model, *steps.map(&:klass)].uniq.map { |model| [model, -> { model.default_scoped }] }
        own = steps.flat_map { [_1.klass].product(_1.constraints) }
        defaults + own.map { |model, scope| [model, -> { Internals.apply_scope(model, scope) }] }
      end

      # A new thread has no Current attributes and no thread-local tenant.
      def check(model, scope)
        here, elsewhere = attempt(scope), Thread.new { attempt(scope) }.value
        refuse(model, "fails (#{here.message})") if here.is_a?(StandardError)
        refuse(model, "finds nothing") if sql(here).match?(NOBODY)
        return if elsewhere.is_a?(StandardError) ? lifted?(here) : sql(here) == sql(elsewhere)

        refuse(model, "depends on the current request")
      end

      # Some scopes raise when there is no current tenant.
      def attempt(scope)
        @tenancy.lift(scope.call)
      rescue StandardError => e
        e
      end

      def lifted?(relation) = !@tenancy.column.nil? && !sql(relation).match?(/WHERE.*\b#{@tenancy.column}\b/)

      def sql(relation) = relation.to_sql.gsub(TIME, "")

      def refuse(model, fault)
        advice = @tenancy.column ? "say how to set one, with config.with_tenant" : "name its column with tenant:"
        raise OptionError, "a scope of #{model.name} #{fault}, so a build made through it would be wrong. " \
                           "If it follows the current tenant, #{advice}"
      end
    end
  end
end
