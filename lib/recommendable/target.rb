# frozen_string_literal: true

module Recommendable
  # What one build is for: a definition, a tenant and a database shard. It hands out its source and its store.
  class Target
    ALL_TENANTS = Schema::Tenancy::ALL

    class << self
      # The target that a caller's arguments name, on the current database shard.
      def named(model, name, tenant:)
        definition = Definition::Registry.one(model, name)
        new(definition, Schema.of(definition).tenancy.of(nil, tenant))
      end

      # Yields each target while connected to its shard. A definition whose tenants cannot be listed goes to
      # +on_error+, if that is given.
      def each(definitions, tenant: ALL_TENANTS, on_error: nil)
        return enum_for(:each, definitions, tenant:, on_error:) unless block_given?

        definitions.each do |definition|
          Database::Shards.each(definition.model) do |shard|
            tenants(definition, tenant, on_error).each { |own| yield new(definition, own, shard) }
          end
        end
      end

      # Yields the target that a job's +arguments+ stand for, while connected to its shard.
      def find(model, name, shard, tenant)
        definition = Definition::Registry.one(model.constantize, name)
        Database::Shards.on(shard&.to_sym, definition.model) do
          yield new(definition, Schema.of(definition).tenancy.cast(tenant), shard&.to_sym)
        end
      end

      private

      def tenants(definition, tenant, on_error)
        Schema.of(definition).tenancy.select(tenant)
      rescue StandardError => e
        raise unless on_error

        on_error.call(definition.name, e)
        []
      end
    end

    # A +shard+ of nil stands for the current connection.
    attr_reader :definition, :schema, :tenant, :shard

    delegate :settings, to: :definition
    delegate :tenancy, to: :schema

    def initialize(definition, tenant, shard = nil)
      @definition = definition
      @schema = Schema.of(definition)
      @tenant = tenant
      @shard = shard
    end

    def enter(&block) = Database::Shards.on(shard, definition.model, &block)

    def store = @store ||= Store.new(definition.model, definition.name, tenancy.label(tenant))

    def source(**options) = Source.new(schema, tenant, **options)

    def fingerprint = Fingerprint.new(schema)

    def predecessor = Predecessor.new(self)

    def for_tenant(other) = Target.new(definition, tenancy.cast(other), shard)

    def split_across_jobs? = settings.shards > 1

    # What a job needs to find it again.
    def arguments
      model = definition.model
      [model.name, definition.name, (shard || Database::Shards.chosen(model))&.to_s, tenant]
    end

    def to_s = shard ? "#{store} on shard #{shard}" : store.to_s
  end
end
