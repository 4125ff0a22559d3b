# frozen_string_literal: true

module Recommendable
  # Every override of a private method of ActiveRecord::Relation. A module that includes this one fills in
  # +load_list+, +finish_arel+ and +limit_changed+.
  module RelationHooks
    def limit!(value)
      limit_changed
      super
    end

    private

    def exec_queries(&on_record)
      load_list(on_record) { super(&on_record) }
    end

    def build_arel(*) = finish_arel(super)
  end
end
