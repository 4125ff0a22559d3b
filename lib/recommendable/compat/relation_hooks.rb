# frozen_string_literal: true

module Recommendable
  # Every override of a private method of ActiveRecord::Relation. A module that includes this one fills in
  # +load_list+, +finish_arel+, +settled+, +limit_changed+ and +order_changed+.
  module RelationHooks
    def limit!(value)
      limit_changed
      super
    end

    def order_values=(values)
      super
      order_changed
    end

    private

    def exec_queries(&on_record)
      load_list(on_record) { super(&on_record) }
    end

    def build_arel(*) = finish_arel(super)

    # Eager loading asks twice, the second time with no limit, and must see the same rows both times.
    def apply_join_dependency(**options, &block)
      list = settled
      list.equal?(self) ? super : list.send(:apply_join_dependency, **options, &block)
    end
  end
end
