# frozen_string_literal: true

module Recommendable
  module Operations
    # The stored neighbors as rows of a record, a neighbor and a score, after a tenant if there are tenants.
    class Export
      LISTS_AT_A_TIME = 200

      def initialize(definition, part, tenant: Target::ALL_TENANTS)
        @definition = definition
        @schema = Schema.of(definition)
        @tenancy = @schema.tenancy
        @part = part
        @entity = @schema.entity(Options::Parts.side(part))
        @tenant = tenant
        raise OptionError, "#{definition.name} has no #{part} to export" unless built?
      end

      # The columns that hold keys, and whose keys those are.
      def key_columns = { "record" => entity, "neighbor" => entity }

      def columns = [*("tenant" if @tenancy.column), *key_columns.keys, "score"]

      # Yields arrays of rows.
      def each_batch
        active_tokens.each do |target, token|
          prefix = @tenancy.column ? [target.store.tenant] : []
          Source::SharedScopes.new(@schema).enter(target.tenant) do
            each_page(target, token) { |rows| yield(rows.map { |row| prefix + row }) }
          end
        end
      end

      private

      attr_reader :entity

      def built? = @definition.parts.include?(@part)

      def each_page(target, token)
        target.store.lists.each_page(@part, LISTS_AT_A_TIME, token:) { |lists| yield rows(lists) }
      end

      def active_tokens
        targets = @tenancy.select(@tenant).map { |tenant| Target.new(@definition, tenant) }
        tokens = targets.index_with { |target| target.store.builds.active_token }.compact
        return tokens if tokens.any?

        raise Error, "#{@definition.name} has never been built. Run bin/rails recommendable:recompute"
      end

      def rows(lists)
        rows = lists.flat_map do |key, packed|
          record = entity.stored_key(key)
          Native.unpack(packed).transpose.map { |neighbor, score| [record, neighbor, score.round(7)] }
        end
        visible(rows)
      end

      # Records that have been deleted since the build, or that are no candidates, are in no read either.
      def visible(rows)
        records = @tenancy.lift(entity.model.default_scoped)
        shown = @schema.candidates.for_everyone(records, entity, @part) || records
        owners = entity.present_keys(records, rows.map(&:first).uniq).to_set
        neighbors = entity.present_keys(shown, rows.map(&:second).uniq).to_set
        rows.select { |record, neighbor| owners.include?(record) && neighbors.include?(neighbor) }
      end
    end
  end
end
