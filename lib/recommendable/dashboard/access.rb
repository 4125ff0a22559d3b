# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What one request may see. The app's rule takes the request, and may take a tenant too.
    class Access
      def initialize(request)
        @request = request
        @rule = Recommendable.config.dashboard_access
      end

      def allowed?
        return Rails.env.development? unless @rule

        by_tenant? ? targets.any? : @rule.call(@request) == true
      end

      # Tenants are taken from the builds, which is quicker than from the app's tables.
      def targets
        @targets ||= Target.to_enum(:each_shard, Registry.all).flat_map do |recommender, shard|
          tenants(recommender).select { !by_tenant? || @rule.call(@request, _1) == true }
                              .map { Target.new(recommender, shard, _1) }
        end
      end

      private

      def by_tenant? = @rule&.parameters&.size == 2

      def tenants(recommender)
        labels = recommender.options[:tenant] ? recommender.store(nil).siblings.map(&:tenant).sort : []
        labels.flat_map { recommender.tenancy.select(_1) }.presence || [nil]
      end
    end
  end
end
