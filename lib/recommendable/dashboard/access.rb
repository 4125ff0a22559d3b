# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What one request may see. The app's rule takes the request, and may take a tenant too.
    class Access
      def initialize(request)
        @request = request
        @rule = Recommendable.config.dashboard_access
        @errors = []
      end

      def allowed?
        return Rails.env.development? unless @rule

        by_tenant? ? targets.any? : @rule.call(@request) == true
      rescue Error
        # Someone who has not been let in is told nothing, not even that the tables are missing.
        false
      end

      def targets
        on_error = ->(_name, error) { misdeclared(error) }
        @targets ||= Target.each(Definition::Registry.all, on_error:).select do |target|
          !by_tenant? || @rule.call(@request, target.tenant) == true
        end
      end

      # What is wrong with any misdeclared recommenders. A visitor who is kept to a tenant is not told.
      def errors = by_tenant? ? [] : @errors.map(&:message).uniq

      private

      def by_tenant? = @rule&.parameters&.size == 2

      def misdeclared(error)
        raise error unless error.is_a?(OptionError)

        @errors << error
      end
    end
  end
end
