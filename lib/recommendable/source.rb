# frozen_string_literal: true

Dir.glob("#{__dir__}/source/*.rb").each { require _1 }

module Recommendable
  # One tenant's rows in the app's tables, and the ways to read them. The database packs each batch into one string,
  # so there is no Ruby object for a rating.
  class Source
    attr_reader :recommender

    # Signals give their single +events+ if asked, and otherwise ratings: now, or +as_of+ a moment in the past.
    def initialize(recommender, tenant, events: false, as_of: nil)
      @events = events
      @as_of = as_of
      @recommender = recommender
      @tenant = tenant
    end

    # All ratings, with any content, for a build. Yields the fraction read.
    def dataset(timed: false, &progress)
      for_everyone { Corpus.new(self).blend(Reader.new(self, &progress).all(timed:), recommender.settings, &progress) }
    end

    # About how many usable rows there are.
    def count = for_everyone { queries.sum { |query| usable(query).count(:all) } }

    # The records that anyone may be shown in a list, or nil if no rule says.
    def candidates(list, side) = Candidates.for_everyone(records(side), side, recommender, list)

    # The same as a dataset of their keys.
    def eligible(list, side) = candidates(list, side)&.then { |shown| Reader.new(self).keys(side, shown) }

    def history = recommender.explaining { History.new(queries, duplicates) }

    # One for each signal.
    def queries
      @queries ||= recommender.signals.map do |signal|
        query = Query.new(signal, recommender.tenancy, @tenant)
        signal.rule ? Derived.new(query, signal, events: @events, as_of: @as_of) : query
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

    def usable(query)
      rows = query.scored? ? query.relation.where(query.fields.third.node.not_eq(nil)) : query.relation
      return rows unless joinable?

      sides = { query.user => recommender.users, query.item => recommender.items }
      sides.inject(rows) { |left, (field, side)| left.where(field.among(side, records(side))) }
    end

    def reading(&block)
      role = Recommendable.config.reading_role
      role ? ActiveRecord::Base.connected_to(role:, &block) : yield
    end
  end
end
