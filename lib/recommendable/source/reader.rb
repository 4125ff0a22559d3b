# frozen_string_literal: true

module Recommendable
  class Source
    # Fills datasets from a source.
    class Reader
      USERS_AT_A_TIME = 1000

      # The block is told the fraction read.
      def initialize(source, &progress)
        @source = source
        @queries = source.queries
        @progress = progress || proc {}
      end

      # Times cost memory, and only a split by time needs them.
      def all(timed: false)
        fill(users: @source.recommender.users, items: @source.recommender.items) do |builder|
          @queries.each_with_index { |query, done| add(builder, query, (query.time if timed), done) }
        end
      end

      # Yields a builder. Any sides that are given are declared first, and ratings of other records are then skipped.
      def fill(duplicates: @source.duplicates, **sides)
        builder = Native::Builder.new(sides.any?, Recommendable.config.memory_limit)
        sides.compact.each { |name, side| declare(builder, name, side, @source.records(side)) }
        yield builder
        builder.finish(Options.native({ duplicates: })) { @progress.call(1.0) }.tap { settle_repeats(_1) }
      ensure
        builder&.release
      end

      # A dataset that has the keys of some records, and no ratings.
      def keys(side, records) = fill { |builder| declare(builder, side.name, side, records) }

      private

      # Reading the keys apart gives N, and spares each batch a join to find the ratings of deleted records.
      def declare(builder, name, side, records)
        Batches.new([side.field]) { records.where(_1) }.each(side.attribute, records) do |keys, rows|
          builder.declare(name, keys, rows)
          @progress.call(0.0)
        end
      end

      def add(builder, query, time, done)
        Batches.new([*query.fields, time].compact) { query.relation(_1) }.each(*query.ranges) do |packed, rows, part|
          builder.add_batch(packed, rows, query.scored?, !time.nil?)
          @progress.call((done + part) / @queries.size)
        end
      end

      # Carrying a time with every rating would take most of the memory, so only pairs that repeat are read with one.
      def settle_repeats(dataset)
        query = @queries.find(&:recency) or return

        dataset.undecided_users.each_slice(USERS_AT_A_TIME) do |users|
          builder = Native::Builder.new(false, Recommendable.config.memory_limit)
          Batches.halving(users) { builder.add_batch(*Batches.whole(*query.repeats(_1)), query.scored?, true) }
          dataset.amend(builder.finish(Options.native({ duplicates: @source.duplicates })))
          @progress.call(1.0)
        end
      end
    end
  end
end
