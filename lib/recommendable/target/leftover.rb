# frozen_string_literal: true

module Recommendable
  class Target
    # What is still stored for a recommender that has been renamed or removed.
    class Leftover
      def self.all
        models = [*Definition::Registry.all.map(&:model), ActiveRecord::Base]
        models.uniq(&:connection_specification_name).each_with_object([]) do |model, leftovers|
          Database::Shards.each(model) do |shard|
            unused = Store.all(model).reject { |store| Definition::Registry.declared?(store.name) }
            leftovers.concat(unused.map { |store| new(store, shard) })
          end
        end
      end

      attr_reader :store, :active

      def initialize(store, shard)
        @store = store
        @shard = shard
        @active = store.builds.active
      end

      def enter(&block) = Database::Shards.on(@shard, store.model, &block)

      def to_s
        recompute = active&.unused_since ? "The next recompute" : "The second recompute from now"
        "#{store}\n  no model declares it any more. #{recompute} deletes it, " \
          "once a deploy has had an hour to end"
      end
    end
  end
end
