# frozen_string_literal: true

module Recommendable
  # The +tenant:+ option. A tenant is a value of the column, which any of the recommender's tables may have.
  # Without the option there is one tenant, nil.
  class Tenancy
    ALL = Object.new.freeze

    # Within the block, reads take no notice of scopes on the app's current tenant, and go by their own alone.
    def self.lifting
      Thread.current[:recommendable_lifting] = true
      yield
    ensure
      Thread.current[:recommendable_lifting] = false
    end

    attr_reader :column

    def initialize(recommender)
      @recommender = recommender
      @column = recommender.options[:tenant]&.to_s
      return if column.nil? || models.any? { divides?(_1) }

      hint = Check.hint(column, models.flat_map(&:column_names))
      raise OptionError, "none of #{models.map(&:table_name).uniq.join(", ")} has a column #{column.inspect}.#{hint}"
    end

    def divides?(model) = !column.nil? && model.columns_hash.key?(column)

    # Where the database ignores case, so must the store.
    def label(tenant) = column && ignores_case? ? tenant.to_s.downcase : tenant.to_s

    # The tenants that a recompute covers.
    def select(tenant)
      return [nil] unless column
      return [cast(tenant)] unless tenant.equal?(ALL)

      holder.unscoped.distinct.order(column).pluck(column).map { cast(_1) }.uniq
    end

    # The tenant of a read: the subject's own, or else the one that was passed.
    def of(subject, given)
      return unless column
      return own(subject, given) if subject && divides?(subject.class)
      return cast(given) unless given.nil?

      raise OptionError, "#{@recommender.name} keeps tenants apart by #{column}, so this call needs tenant:"
    end

    # Takes a scope's conditions on the tenant away.
    def lift(relation) = divides?(relation.klass) ? relation.unscope(where: column) : relation

    def narrow(relation, tenant)
      return relation unless divides?(relation.klass)

      (Thread.current[:recommendable_lifting] ? lift(relation) : relation).where(column => values(tenant))
    end

    # An empty string has the same label as NULL, so the two are one tenant.
    def values(tenant) = tenant.nil? && type.type == :string ? [nil, ""] : [tenant]

    private

    def models = [@recommender.model, @recommender.item_model, *@recommender.steps.reverse.map(&:klass)]

    def own(subject, given)
      own = cast(subject[column])
      return own if given.nil? || label(cast(given)) == label(own)

      raise OptionError, "tenant: is #{cast(given).inspect}, but this #{subject.class} has #{column} #{own.inspect}"
    end

    def ignores_case?
      holder.columns_hash[column].then { _1.type == :citext || _1.collation.to_s.match?(/_ci\z|nocase/i) }
    end

    def holder = @holder ||= models.find { divides?(_1) }

    def type = @type ||= holder.type_for_attribute(column)

    def cast(tenant)
      value = type.cast(tenant.is_a?(ActiveRecord::Base) ? tenant.id : tenant)
      value unless value == ""
    end
  end
end
