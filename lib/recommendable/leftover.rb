# frozen_string_literal: true

module Recommendable
  # What is still stored for a recommender that has been renamed or removed.
  class Leftover
    class << self
      def all
        databases.flat_map do |model|
          Target.shards(model).flat_map { |shard| Target.on_shard(shard) { on(model, shard) } }
        end
      end

      private

      def databases = [*Registry.all.map(&:model), ActiveRecord::Base].uniq(&:connection_specification_name)

      def on(model, shard)
        stores = Store.all(model).reject { |store| Registry.declared?(store.name) }
        stores.map { |store| new(store, shard) }
      end
    end

    attr_reader :store, :active

    def initialize(store, shard)
      @store = store
      @shard = shard
      @active = store.builds.active
    end

    def enter(&block) = Target.on_shard(@shard, &block)

    def to_s
      deleted = active&.unused_since ? "The next recompute of everything" : "The second recompute of everything from now"
      "#{store}\n  no model declares it any more. #{deleted} deletes it, once a deploy has had an hour to end"
    end
  end
end
