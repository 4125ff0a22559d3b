# frozen_string_literal: true

module Recommendable
  class Source
    # Fills datasets from a source.
    class Reader
      USERS_AT_A_TIME = 1000

      def initialize(source)
        @source = source
        @recommender = source.recommender
      end

      # Yields the fraction read.
      def all(timed: false)
        fill(users: @recommender.users, items: @recommender.items, tick: ->(fraction) { yield fraction }) do |add|
          @source.queries.each.with_index do |query, done|
            time = query.time if timed
            Batches.new([*query.fields, *[time].compact]) { query.relation(_1) }.each(*query.ranges) do |*batch, part|
              add.call(*batch, query.scored?, !time.nil?)
              yield (done + part) / @source.queries.size
            end
          end
        end
      end

      # Yields a lambda that takes batches. Given sides are declared first, and ratings of other records are skipped.
      def fill(duplicates: @source.duplicates, tick: proc {}, **sides)
        builder = Native::Builder.new(sides.any?, Recommendable.config.memory_limit)
        sides.compact.each { |name, side| declare(builder, name, side) { tick.call(0.0) } }
        yield builder.method(:add_batch)
        dataset = builder.finish(Options.native({ duplicates: })) { tick.call(1.0) }
        dataset.tap { settle_repeats(_1) { tick.call(1.0) } }
      ensure
        builder&.release
      end

      private

      # Reading the keys apart gives N, and spares each batch a join to find the ratings of deleted records.
      def declare(builder, name, side)
        records = @source.records(side)
        Batches.new([side.field]) { records.where(_1) }.each(side.attribute, records) do |keys, rows|
          builder.declare(name, keys, rows)
          yield
        end
      end

      # Carrying a time with every rating would take most of the memory, so only pairs that repeat are read with one.
      def settle_repeats(dataset)
        query = @source.queries.find(&:recency) or return

        dataset.undecided_users.each_slice(USERS_AT_A_TIME) do |users|
          builder = Native::Builder.new(false, Recommendable.config.memory_limit)
          Batches.halving(users) { builder.add_batch(*Batches.whole(*query.repeats(_1)), query.scored?, true) }
          dataset.amend(builder.finish(Options.native({ duplicates: @source.duplicates })))
          yield
        end
      end
    end
  end
end
