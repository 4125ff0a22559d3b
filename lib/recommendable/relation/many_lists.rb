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
          keys = keys_of(shown)
          records = @entity.load(scope, keys)
          without(shown, keys - records.keys).map do |subject, ranking|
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
        keys = keys_of(rankings)
        rankings = without(rankings, keys - @entity.present_keys(scope, keys))
        short = rankings.select { |_subject, ranking| ranking.size < @limit && !ranking.complete? }.keys
        if short.any?
          among = @entity.keys_in(scope)
          deeper = rank(short, @limit, among)
          rankings = rankings.merge(without(deeper, keys_of(deeper) - among))
        end
        rankings.transform_values { |ranking| ranking.first(@limit) }
      end

      def keys_of(rankings) = rankings.values.flat_map(&:keys).uniq

      def without(rankings, keys)
        keys = keys.to_set
        rankings.transform_values { |ranking| ranking.without(keys) }
      end

      # A record has another score in each list, so each list gets its own copy.
      def copies(records, ranking)
        own = ranking.keys.map { |key| Internals.copy(records.fetch(key)) }
        @table.attach_scores(own, ranking.scores)
      end
    end
  end
end
