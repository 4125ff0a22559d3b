# frozen_string_literal: true

module Recommendable
  class Source
    # Fills datasets from a source.
    class Reader
      USERS_AT_A_TIME = 1000

      # The block is told the fraction read.
      def initialize(source, &progress)
        @source = source
        @progress = progress || proc {}
      end

      # Times cost memory, so they are read only if +timed+. With +:by_key+, a serial key stands in for them.
      def all(timed: false)
        signals = @source.all_rows
        fill(closed: true) do |builder|
          @source.schema.entities.each do |entity|
            records(builder, entity).declare_named(signals, joinable: @source.schema.joinable?)
          end
          declare_guests(builder)
          signals.each_with_index do |rows, done|
            add(builder, rows, timed:) { |fraction| @progress.call((done + fraction) / signals.size) }
          end
        end
      end

      # All ratings of some users or items.
      def of(entity, keys)
        return all unless @source.schema.joinable?

        fill do |builder|
          @source.all_rows.each do |rows|
            batches = Database::Batches.new(rows.expressions) do |some|
              own = entity.side == :users ? rows.of_users(some) : rows.of_items(some)
              @source.without_orphans(own, rows)
            end
            batches.each_for(keys) do |packed, count|
              builder.add_batch(packed, count, { scored: !rows.score.nil? })
            end
          end
        end
      end

      # A dataset that has the keys of some records, and no ratings.
      def keys(entity, scope)
        fill { |builder| records(builder, entity, scope).declare_all }
      end

      def count_guests
        dataset = fill { |builder| declare_guests(builder) }
        dataset.counts.fetch(:users)
      ensure
        dataset&.release
      end

      # Yields a builder. Any +users+ and +items+ are declared first, and ratings of others are then skipped.
      # So are those of a +closed+ builder, for which the block does the declaring.
      def fill(duplicates: @source.duplicates, closed: false, **entities)
        builder = Native::Builder.new(closed || entities.any?, Recommendable.config.memory_limit)
        entities.compact.each { |side, entity| records(builder, entity).declare_all(side) }
        yield builder

        dataset = builder.finish({ duplicates:, **Recommendable.config.to_native }) { @progress.call(1.0) }
        @source.all_rows.select(&:recency).each { |rows| settle_repeats(dataset, rows) }
        dataset
      ensure
        builder&.release
      end

      private

      def records(builder, entity, scope = @source.records(entity.model))
        Records.new(builder, entity, scope) { @progress.call(0.0) }
      end

      def declare_guests(builder)
        @source.guests.each do |rows|
          batches = Database::Batches.new([rows.user]) { |range| rows.relation(range) }
          batches.each(*rows.ranges) { |keys, count| builder.declare(:users, keys, count) }
        end
      end

      def add(builder, rows, timed:)
        fields = Fields.new(rows, timed:)
        batches = Database::Batches.new(fields.expressions, binary: fields.binary?) do |range|
          rows.relation(range)
        end
        batches.each(*rows.ranges) do |packed, count, fraction|
          builder.add_batch(packed, count, fields.shape)
          yield fraction
        end
      end

      # Which of a pair's scores is the last goes by when each was changed. Few pairs repeat, so only those
      # are read with that.
      def settle_repeats(dataset, rows)
        dataset.undecided_users.each_slice(USERS_AT_A_TIME) do |users|
          builder = Native::Builder.new(false, Recommendable.config.memory_limit)
          Database::Batches.halving(users) do |some|
            packed, count = Database::Batches.whole(*rows.repeats(some))
            builder.add_batch(packed, count, { scored: !rows.score.nil?, timed: true })
          end
          dataset.amend(builder.finish({ duplicates: @source.duplicates, **Recommendable.config.to_native }))
          @progress.call(1.0)
        end
      end
    end
  end
end
