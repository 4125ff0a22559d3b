# frozen_string_literal: true

require_relative "source/batches"
require_relative "source/columns"
require_relative "source/context"
require_relative "source/field"
require_relative "source/history"
require_relative "source/query"

module Recommendable
  # Streams one tenant's ratings out of the database. The database packs each batch into one string, so there is no
  # Ruby object for a rating.
  class Source
    USERS_AT_A_TIME = 1000

    def initialize(recommender, tenant)
      @recommender = recommender
      @tenant = tenant
    end

    def history = @recommender.explaining { History.new(query, duplicates) }

    # Yields the fraction read. Times cost memory, and only a split by time needs them.
    def dataset(timed: false, &progress)
      dataset = nil
      @recommender.explaining do
        Context.new(@recommender).enter(@tenant) { reading { dataset = read(timed, &progress) } }
      end
      dataset
    end

    private

    def reading(&block)
      role = Recommendable.config.reading_role
      role ? ActiveRecord::Base.connected_to(role:, &block) : yield
    end

    def query = @query ||= Query.new(@recommender, @tenant)

    def scored? = !query.columns.score.nil?

    # Rows arrive in no order, so "last" can only go by time.
    def duplicates = @recommender.settings[:duplicates].then { _1 == :last ? :latest : _1 }

    def read(timed, &progress)
      builder = Native::Builder.new(true, Recommendable.config.memory_limit)
      [@recommender.chain.users, @recommender.chain.items].each { |side| declare(builder, side) { yield 0.0 } }
      add_ratings(builder, (query.columns.time if timed), &progress)
      finish(builder) { yield 1.0 }.tap { |dataset| settle_repeats(dataset) { yield 1.0 } }
    ensure
      builder&.release
    end

    def finish(builder, &tick) = builder.finish(Options.native({ duplicates: }), &tick)

    # Reading the keys apart gives N, and spares each batch a join to find the ratings of deleted records.
    def declare(builder, side)
      tenancy = @recommender.tenancy
      records = tenancy.narrow(tenancy.lift(side.model.default_scoped), @tenant)
      records = Internals.flatten_includes(records.except(:select, :order, :limit, :offset, :distinct, :lock))
      Batches.new(records, [Field.key(side.attribute, side.column, side)]).each(side.attribute) do |keys, rows|
        builder.declare(side.name, keys, rows)
        yield
      end
    end

    # Each batch is parsed while the database packs the next.
    def add_ratings(builder, time)
      parsing = nil
      Batches.new(query.relation, [*query.columns.fields, time].compact).each(*query.ranges) do |packed, rows, fraction|
        parsing&.value&.then { raise _1 }
        parsing = Thread.new { error_of { builder.add_batch(packed, rows, scored?, !time.nil?) } }
        yield fraction
      end
      parsing&.value&.then { raise _1 }
    end

    # An error is handed over as a value, since an app may have set Thread.abort_on_exception.
    def error_of
      yield
      nil
    rescue Error => e
      e
    end

    # Carrying a time with every rating would take most of the memory, so only pairs that repeat are read with one.
    def settle_repeats(dataset)
      return unless query.columns.recency

      dataset.undecided_users.each_slice(USERS_AT_A_TIME) do |users|
        builder = Native::Builder.new(false, Recommendable.config.memory_limit)
        Batches.halving(users) { builder.add_batch(*Batches.new(*query.repeats(_1)).whole, scored?, true) }
        dataset.amend(finish(builder))
        yield
      end
    end
  end
end
