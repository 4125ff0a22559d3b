# frozen_string_literal: true

module Recommendable
  module Database
    # The horizontal shards of an app's database. A shard of nil stands for the current connection.
    module Shards
      class << self
        # Yields each of a model's shards while connected to it, or only the one that the caller has chosen.
        def each(model)
          all = pinned?(model) ? [] : of(model)
          return yield nil unless all.many?

          all.each { |shard| on(shard) { yield shard } }
        end

        def on(shard, &block)
          return yield unless shard

          ActiveRecord::Base.connected_to(shard:, role: ActiveRecord::Base.current_role, &block)
        end

        # The shard that the caller is connected to, unless that is the default.
        def chosen(model)
          model.current_shard unless model.current_shard == model.default_shard
        end

        private

        # Rails's shard selector may well choose the default shard, and then forbids a switch to any other.
        def pinned?(model) = Internals.shard_named?(model) || ActiveRecord::Base.shard_swapping_prohibited?

        def of(model)
          pools = model.connection_handler.connection_pool_list(ActiveRecord.writing_role)
          pools.map(&:shard).uniq.select { |shard| Internals.connected_on?(model, shard) }
        end
      end
    end
  end
end
