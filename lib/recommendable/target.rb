# frozen_string_literal: true

module Recommendable
  # What one build is for: a recommender, on a shard, for a tenant.
  Target = Struct.new(:recommender, :shard, :tenant) do
    class << self
      # Yields each target while connected to its shard. A recommender whose tenants cannot be listed goes to
      # +on_error+, if that is given.
      def each(recommenders, tenant, on_error: nil)
        return enum_for(:each, recommenders, tenant, on_error:) unless block_given?

        each_shard(recommenders) do |recommender, shard|
          tenants(recommender, tenant, on_error).each { yield new(recommender, shard, _1) }
        end
      end

      # Yields the target that some +arguments+ stand for, while connected to its shard.
      def find(model, name, shard, tenant)
        recommender = Registry.one(model.constantize, name)
        on_shard(shard&.to_sym) { yield new(recommender, shard&.to_sym, recommender.tenancy.select(tenant).first) }
      end

      def each_shard(recommenders)
        recommenders.each do |recommender|
          shards(recommender.model).each { |shard| on_shard(shard) { yield recommender, shard } }
        end
      end

      def on_shard(shard, &block)
        shard ? ActiveRecord::Base.connected_to(shard:, role: ActiveRecord::Base.current_role, &block) : yield
      end

      # All of the model's shards, unless the caller has chosen one. Nil stands for the current connection.
      def shards(model)
        return [nil] unless model.current_shard == model.default_shard

        handler = model.connection_handler
        role = ActiveRecord.writing_role
        shards = handler.connection_pool_list(role).map(&:shard).uniq
        shards.select! { handler.retrieve_connection_pool(model.connection_specification_name, role:, shard: _1) }
        shards.many? ? shards : [nil]
      end

      private

      def tenants(recommender, tenant, on_error)
        recommender.tenancy.select(tenant)
      rescue StandardError => e
        on_error ? on_error.call(recommender.name, e) : raise
        []
      end
    end

    def enter(&block) = Target.on_shard(shard, &block)

    def store = recommender.store(tenant)

    def source = Source.new(recommender, tenant)

    # For a job.
    def arguments
      model = recommender.model
      chosen = model.current_shard unless model.current_shard == model.default_shard
      [model.name, recommender.name, (shard || chosen)&.to_s, tenant]
    end

    def to_s = shard ? "#{store} on shard #{shard}" : store.to_s
  end
end
