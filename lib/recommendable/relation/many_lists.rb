# frozen_string_literal: true

module Recommendable
  module Relation
    # Loads the lists of many subjects at once, in a few queries for each scope that differs.
    #
    # The block is their ranker. It takes subjects, a count, and the keys to rank among or nil, and returns a
    # Ranking for each subject.
    class ManyLists
      # Ranking so many times the limit leaves room for records that are gone or hidden.
      SPARE = 2

      def initialize(table, limit, &rank)
        @table = table
        @entity = table.entity
        @limit = limit
        @rank = rank
      end

      # Takes { subject => scope }, and returns { subject => [records] }. The block says what a list is about.
      def load(scopes)
        rankings = rank(scopes.keys, SPARE * @limit, nil)
        lists = alike(scopes).flat_map do |scope, subjects|
          shown = first_within(scope, rankings.slice(*subjects))
          records = @entity.load(scope, shown.values.flat_map(&:keys).uniq)
          shown.map do |subject, ranking|
            [subject, Impression.around(yield(subject), @table) { [copies(records, ranking), ranking] }]
          end
        end
        lists.to_h.slice(*scopes.keys)
      end

      private

      def rank(subjects, count, among) = subjects.zip(@rank.call(subjects, count, among)).to_h

      # Pairs of a scope and its subjects.
      def alike(scopes)
        groups = scopes.keys.group_by { |subject| scopes[subject].to_sql }
        groups.values.map { |subjects| [scopes[subjects.first].except(:limit, :offset, :order), subjects] }
      end

      def first_within(scope, rankings)
        present = @entity.present_keys(scope, rankings.values.flat_map(&:keys).uniq)
        rankings = within(rankings, present)
        short = rankings.select { |_subject, ranking| ranking.size < @limit && !ranking.complete? }.keys
        if short.any?
          among = @entity.keys_in(scope)
          rankings = rankings.merge(within(rank(short, @limit, among), among))
        end
        rankings.transform_values { |ranking| ranking.first(@limit) }
      end

      def within(rankings, keys)
        keys = keys.to_set
        rankings.transform_values { |ranking| ranking.select { |key| keys.include?(key) } }
      end

      # A record has another score in each list, so each list gets its own copy.
      def copies(records, ranking)
        found = ranking.select { |key| records.key?(key) }
        @table.attach_scores(found.keys.map { |key| Internals.copy(records[key]) }, found.scores)
      end
    end
  end
end
