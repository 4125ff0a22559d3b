# frozen_string_literal: true

require_relative "export/file"
require_relative "export/table"

module Recommendable
  # The stored neighbors as rows of (record, neighbor, score), after a tenant if the recommender has them.
  class Export
    LISTS_AT_A_TIME = 200

    attr_reader :side

    def initialize(recommender, part, tenant = Tenancy::ALL)
      @recommender = recommender
      @part = Check.one(:part, part, Parts::SIMILAR & recommender.parts)
      @side = recommender.side(part)
      @tenant = tenant
    end

    def columns = [*("tenant" if @recommender.tenancy.column), "record", "neighbor", "score"]

    # Yields arrays of rows.
    def each_batch
      tokens = @recommender.tenancy.select(@tenant).index_with { @recommender.store(_1).builds.active_token }.compact
      raise Error, "#{@recommender.name} has never been built. Run bin/rails recommendable:recompute" if tokens.empty?

      tokens.each do |tenant, token|
        store = @recommender.store(tenant)
        prefix = @recommender.tenancy.column ? [store.tenant] : []
        Source::Context.new(@recommender).enter(tenant) do
          store.lists.each_page(@part, LISTS_AT_A_TIME, token:) { |lists| yield(rows(lists).map { prefix + _1 }) }
        end
      end
    end

    private

    # Records that have been deleted since the build, or that are no candidates, are left out, as they are from any read.
    def rows(lists)
      rows = lists.flat_map do |key, packed|
        record = side.stored_key(key)
        Native.unpack(packed).transpose.map { |neighbor, score| [record, neighbor, score.round(7)] }
      end
      records = @recommender.tenancy.lift(side.model.default_scoped)
      shown = Candidates.for_everyone(records, side, @recommender, @part) || records
      owners = records.where(side.key => rows.map(&:first).uniq).pluck(side.key).to_set
      neighbors = shown.where(side.key => rows.map(&:second).uniq).pluck(side.key).to_set
      rows.select { |record, neighbor| owners.include?(record) && neighbors.include?(neighbor) }
    end
  end
end
