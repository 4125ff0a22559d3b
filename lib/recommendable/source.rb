# frozen_string_literal: true

module Recommendable
  # One tenant's rows in the app's tables, and the ways to read them. The database packs each batch into
  # one string, so there is no Ruby object for a rating.
  class Source
    attr_reader :schema, :tenant

    delegate :definition, :tenancy, to: :schema
    delegate :settings, to: :definition

    # Signals give their single +events+ if asked. Otherwise they give ratings: now, or +as_of+ a moment in
    # the past.
    def initialize(schema, tenant, events: false, as_of: nil)
      @schema = schema
      @tenant = tenant
      @events = events
      @as_of = as_of
    end

    # All ratings, with any content, for a build. Yields the fraction read.
    def dataset(timed: false, &progress)
      for_everyone do
        ratings = Reader.new(self, &progress).all(timed:)
        Corpus.new(self).blend(ratings, settings, &progress)
      end
    end

    # The statements that read one user's ratings. They are kept where they can never change.
    def history
      steady = tenancy.column.nil? && (schema.chains + schema.dismissals).all?(&:steady?)
      steady ? schema.cache.compute_if_absent(:history) { write_history } : write_history
    end

    # The users' rows of each signal.
    def signals = @signals ||= schema.chains.map { |chain| by_rule(Rows.new(chain, tenancy, tenant)) }

    # The rows that have a guest in place of a user, as they stand.
    def guests
      chains = schema.chains.select { |chain| chain.signal.guests }
      @guests ||= chains.map { |chain| GuestRows.new(chain, tenancy, tenant) }
    end

    # All that models learn from.
    def all_rows = @all_rows ||= signals + guests.map { |rows| by_rule(rows) }

    # The rows of a model that count.
    def records(model)
      own = tenancy.narrow(tenancy.lift(model.default_scoped), tenant)
      Internals.flatten_includes(own.except(:select, :order, :limit, :offset, :distinct, :lock))
    end

    # Narrows a relation of one signal's +rows+ to those whose user and item exist.
    def without_orphans(relation, rows)
      relation = relation.where(schema.items.points_into(rows.item, records(schema.items.model)))
      return relation if rows.guests?

      relation.where(schema.users.points_into(rows.user, records(schema.users.model)))
    end

    # About how many usable rows there are.
    def count
      for_everyone do
        all_rows.sum do |rows|
          usable = rows.score ? rows.relation.where(rows.score.node.not_eq(nil)) : rows.relation
          usable = without_orphans(usable, rows) if schema.joinable?
          usable.count(:all)
        end
      end
    end

    # The records that anyone may be shown in a list, or nil if no rule says.
    def candidates(list, entity) = schema.candidates.for_everyone(records(entity.model), entity, list)

    # The same, as a dataset of their keys.
    def eligible(list, entity)
      shown = candidates(list, entity)
      Reader.new(self).keys(entity, shown) if shown
    end

    # Rows arrive in no order, so "last" can only go by time.
    def duplicates = settings.duplicates == :last ? :latest : settings.duplicates

    # Runs a block in which the rows are what they are for everyone, and not for whoever is asking.
    def for_everyone
      # The app's with_tenant need not return the block's value.
      result = nil
      definition.explaining do
        SharedScopes.new(schema).enter(tenant) do
          on_reading_role { result = yield }
        end
      end
      result
    end

    private

    def by_rule(rows) = rows.signal.rule ? SignalRows.new(rows, events: @events, as_of: @as_of) : rows

    def write_history
      definition.explaining do
        dismissals = schema.dismissals.map { |chain| Rows.new(chain, tenancy, tenant) }
        History.new(signals, dismissals, duplicates)
      end
    end

    def on_reading_role(&block)
      role = Recommendable.config.reading_role
      role ? ActiveRecord::Base.connected_to(role:, &block) : yield
    end
  end
end
