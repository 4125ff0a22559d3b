# frozen_string_literal: true

module Recommendable
  module Relation
    # Loads the first records of many rankings at once.
    module ManyRankings
      class << self
        # Each ranking has its own scope. It takes two queries for each scope that differs.
        def load(rankings, scopes, limit)
          groups = rankings.zip(scopes).group_by { |_ranking, scope| scope.to_sql }
          loaded = groups.values.flat_map do |pairs|
            alike, (scope, *) = pairs.transpose
            alike.zip(load_within(scope.except(:limit, :offset, :order), alike, limit))
          end
          loaded.to_h.values_at(*rankings)
        end

        private

        def load_within(scope, rankings, limit)
          entity = rankings.first.entity
          present = entity.present_keys(scope, rankings.flat_map(&:keys).uniq).to_set
          wanted = rankings.map do |ranking|
            ranking.keys.lazy.select { |key| present.include?(key) }.first(limit)
          end
          records = entity.load(scope, wanted.flatten.uniq)

          rankings.zip(wanted).map do |ranking, keys|
            # A record has another score in each list, so each list gets its own copy.
            copies = records.values_at(*keys).compact.map { |record| Internals.copy(record) }
            ranking.attach(copies)
          end
        end
      end
    end
  end
end
