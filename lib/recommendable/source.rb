# frozen_string_literal: true

Dir.glob("#{__dir__}/source/*.rb").each { require _1 }

module Recommendable
  # One tenant's rows in the app's tables, and the ways to read them. The database packs each batch into one string,
  # so there is no Ruby object for a rating.
  class Source
    attr_reader :recommender

    def initialize(recommender, tenant)
      @recommender = recommender
      @tenant = tenant
    end

    # All ratings, with any content, for a build. Yields the fraction read.
    def dataset(timed: false, &progress)
      for_everyone { Corpus.new(self).blend(Reader.new(self, &progress).all(timed:), recommender.settings, &progress) }
    end

    def history = recommender.explaining { History.new(queries, duplicates) }

    # One for each signal.
    def queries
      @queries ||= recommender.signals.map do |signal|
        query = Query.new(signal, recommender.tenancy, @tenant)
        signal.rule ? Derived.new(query, signal) : query
      end
    end

    # The users or items that count.
    def records(side) = rows(side.model)

    def rows(model)
      rows = recommender.tenancy.then { _1.narrow(_1.lift(model.default_scoped), @tenant) }
      Internals.flatten_includes(rows.except(:select, :order, :limit, :offset, :distinct, :lock))
    end

    # Whether one statement can reach the users, the items and the ratings.
    def joinable? = [recommender.model, *recommender.steps.map(&:klass)].map(&:connection_pool).uniq.one?

    def require_joinable(option)
      raise OptionError, "#{option} needs the users, the items and the ratings in one database" unless joinable?
    end

    # Rows arrive in no order, so "last" can only go by time.
    def duplicates = recommender.settings[:duplicates].then { _1 == :last ? :latest : _1 }

    # Runs a block in which the rows are what they are for everyone, and not for whoever is asking.
    def for_everyone
      result = nil
      recommender.explaining { Context.new(recommender).enter(@tenant) { reading { result = yield } } }
      result
    end

    private

    def reading(&block)
      role = Recommendable.config.reading_role
      role ? ActiveRecord::Base.connected_to(role:, &block) : yield
    end
  end
end
