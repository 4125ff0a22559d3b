# frozen_string_literal: true

module Recommendable
  class Source
    # Tells a builder which users or items exist. That spares each batch of ratings a join to find those of
    # deleted records. The block is called after each batch.
    class Records
      # So many keys are quicker read than counted against the ratings.
      FEW = 10_000

      def initialize(builder, entity, records, &after_batch)
        @builder = builder
        @entity = entity
        @records = records
        @after_batch = after_batch
      end

      def declare_all(side = @entity.side)
        declare(side, @entity.attribute, @records) { |range| @records.where(range) }
      end

      # The builder keeps those that the rows of some +signals+ name, and only the number of the others. Where
      # there are more records than rows, the others are not even read, if the tables are +joinable+.
      def declare_named(signals, joinable:)
        count = @records.distinct(@records.joins_values.any?).count(@entity.key)
        mostly_idle = joinable && count > FEW && signals.all? { |rows| fewer?(rows, count) }
        mostly_idle ? signals.each { |rows| declare_among(rows) } : declare_all
        @builder.count_idle(@entity.side, count)
      end

      private

      def fewer?(rows, count)
        _key, table = rows.ranges
        !table.offset(count).exists?
      end

      def declare_among(rows)
        return if @entity.side == :users && rows.unmerged.guests?

        pointer, own = @entity.comparable(@entity.side == :users ? rows.user : rows.item)
        declare(@entity.side, *rows.ranges) do |range|
          @records.where(own.in(rows.relation(range).select(pointer).arel))
        end
      end

      def declare(side, key, table, &relation_for)
        Database::Batches.new([@entity.expression], &relation_for).each(key, table) do |keys, count|
          @builder.declare(side, keys, count)
          @after_batch.call
        end
      end
    end
  end
end
