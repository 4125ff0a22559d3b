# frozen_string_literal: true

module Recommendable
  class Schema
    # The +tenant:+ option. A tenant is a value of the column, which any of the recommender's tables may
    # have. Without the option there is one tenant, nil.
    class Tenancy
      ALL = Object.new.freeze

      attr_reader :column

      def initialize(recommender_name, column, models)
        @recommender_name = recommender_name
        @column = column
        @holder = models.find { |model| divides?(model) }
        return if column.nil? || @holder

        tables = models.map(&:table_name).uniq.join(", ")
        suggestion = Wording.suggestion(column, models.flat_map(&:column_names))
        raise OptionError, "none of #{tables} has a column #{column.inspect}.#{suggestion}"
      end

      # Whether each of a model's rows says which tenant it belongs to.
      def divides?(model) = !column.nil? && model.columns_hash.key?(column)

      # Whether there are tenants, and all of them share one table of these users or items.
      def shared?(entity) = !column.nil? && !divides?(entity.model)

      # What the store calls a tenant. Where the database ignores case, so must the store.
      def label(tenant) = column && ignores_case? ? tenant.to_s.downcase : tenant.to_s

      # The tenants that a recompute covers: ALL of them, or one.
      def select(tenant)
        return [cast(tenant)] unless column && tenant.equal?(ALL)

        values = @holder.unscoped.distinct.order(column).pluck(column)
        values.map { |value| cast(value) }.uniq
      end

      # A tenant from a record, an id or a label.
      def cast(tenant)
        return unless column

        value = type.cast(tenant.is_a?(ActiveRecord::Base) ? tenant.id : tenant)
        value unless value == ""
      end

      # The tenant of a read: the subject's own, or else the one that was passed.
      def of(subject, given)
        return unless column
        return own(subject, given) if subject && belongs_to_one?(subject)
        return cast(given) unless given.nil?

        raise OptionError, "#{@recommender_name} keeps tenants apart by #{column}, so this call needs tenant:"
      end

      # The app's way to run a block with a current tenant, if it has one and needs it.
      def switch = column && Recommendable.config.with_tenant

      # Takes a scope's conditions on the tenant away.
      def lift(relation) = divides?(relation.klass) ? relation.unscope(where: column) : relation

      def narrow(relation, tenant)
        return relation unless divides?(relation.klass)

        relation = lift(relation) if Preview.active?
        relation.where(column => values(tenant, relation.klass))
      end

      # An empty string has the same label as NULL, so the two are one tenant.
      def values(tenant, model)
        return [tenant, nil].uniq if global_records?(model)

        tenant.nil? && type.type == :string ? [nil, ""] : [tenant]
      end

      private

      # Whether a model's rows with no tenant belong to every tenant, as acts_as_tenant's global records do.
      def global_records?(model)
        return false unless defined?(::ActsAsTenant)

        ::ActsAsTenant.models_with_global_records.any? { |shared| shared.table_name == model.table_name }
      end

      def belongs_to_one?(record)
        divides?(record.class) && !(record[column].nil? && global_records?(record.class))
      end

      def own(subject, given)
        own = cast(subject[column])
        return own if given.nil? || label(cast(given)) == label(own)

        raise OptionError,
              "tenant: is #{cast(given).inspect}, but this #{subject.class} has #{column} #{own.inspect}"
      end

      def ignores_case?
        holder = @holder.columns_hash[column]
        holder.type == :citext || holder.collation.to_s.match?(/_ci\z|nocase/i)
      end

      def type = @type ||= @holder.type_for_attribute(column)
    end
  end
end
