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

          all.each { |shard| on(shard, model) { yield shard } }
        end

        # Moves a model to a shard, and every other database that has one of that name. Any that has not, such
        # as a job queue's, stays where it is.
        def on(shard, model, &block)
          return yield if shard.nil? || shard == model.current_shard

          nested = owners(shard, model).inject(block) do |inner, owner|
            -> { owner.connected_to(shard:, role: owner.current_role, &inner) }
          end
          nested.call
        end

        # The shard that the caller is connected to, unless that is the default.
        def chosen(model)
          model.current_shard unless model.current_shard == model.default_shard
        end

        private

        # Rails's shard selector may well choose the default shard, and then forbids a switch to any other.
        def pinned?(model) = Internals.shard_named?(model) || ActiveRecord::Base.shard_swapping_prohibited?

        def owners(shard, model)
          abstract = ActiveRecord::Base.descendants.select(&:abstract_class?)
          others = abstract.map { |other| Internals.connection_class(other) } - [ActiveRecord::Base]
          sharded = others.select { |owner| Internals.connected_on?(owner, shard) }
          [Internals.connection_class(model)] | sharded
        end

        def of(model)
          pools = model.connection_handler.connection_pool_list(ActiveRecord.writing_role)
          pools.map(&:shard).uniq.select { |shard| Internals.connected_on?(model, shard) }
        end
      end
    end
  end
end
