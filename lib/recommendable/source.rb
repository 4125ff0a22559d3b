# frozen_string_literal: true

require_relative "source/field"
require_relative "source/query"
require_relative "source/batches"
require_relative "source/context"

module Recommendable
  # Streams one tenant's ratings from the database into a dataset. The database packs each batch into one string, so
  # there is no Ruby object for a rating.
  class Source
    USERS_AT_A_TIME = 1000

    def initialize(recommender, tenant)
      @recommender = recommender
      @tenant = tenant
    end

    # One user's ratings as they are now.
    def history(user)
      ratings, rows = user.nil? ? ["", 0] : Batches.new(*query.history(user)).whole
      Native::History.of_batch(ratings, rows, query.scored?, query.ordered?, settings[:duplicates])
    end

    # Yields the fraction read. Times cost memory, and only a split by time needs them.
    def dataset(timed: false, &progress)
      Context.check(@recommender)
      role = Recommendable.config.reading_role
      role ? ActiveRecord::Base.connected_to(role:) { read(timed, &progress) } : read(timed, &progress)
    end

    private

    def query = @query ||= Query.new(@recommender, @tenant)

    def read(timed, &progress)
      builder = Native::Builder.new(true, Recommendable.config.memory_limit)
      [@recommender.chain.users, @recommender.chain.items].each { declare(builder, _1, &progress) }
      add_ratings(builder, (query.time if timed), &progress)
      builder.finish(settings) { yield 1.0 }.tap { |dataset| settle_repeats(dataset) { yield 1.0 } }
    ensure
      builder&.release
    end

    def settings
      settings = Options.native(@recommender.settings)
      # Rows arrive in no order, so "last" can only go by time.
      settings[:duplicates] == :last ? settings.merge(duplicates: :latest) : settings
    end

    # Reading the keys apart gives N, and spares each batch a join to find the ratings of deleted records.
    def declare(builder, side)
      tenancy = @recommender.tenancy
      records = tenancy.narrow(Context.default_scope(side.model, tenancy), @tenant)
      records = records.except(:select, :order, :limit, :offset, :distinct, :lock, :preload)
      records = Internals.flatten_includes(records)
      Batches.new(records, [Field.key(side.attribute, side.column, side)]).each(side.attribute) do |keys, rows|
        builder.declare(side.name, keys, rows)
        yield 0.0
      end
    end

    def add_ratings(builder, time)
      batches = Batches.new(query.relation, [*query.fields, time].compact)
      batches.each(query.batch_key, query.batch_table) do |ratings, rows, fraction|
        builder.add_batch(ratings, rows, query.scored?, !time.nil?)
        yield fraction
      end
    end

    # Carrying a time with every rating would take most of the memory, so only pairs that repeat are read with one.
    def settle_repeats(dataset)
      return unless query.ordered?

      dataset.undecided_users.each_slice(USERS_AT_A_TIME) do |users|
        builder = Native::Builder.new(false, Recommendable.config.memory_limit)
        Batches.halving(users) do |some|
          builder.add_batch(*Batches.new(*query.repeats(some)).whole, true, true)
        end
        dataset.amend(builder.finish(settings))
        yield
      end
    end
  end
end
