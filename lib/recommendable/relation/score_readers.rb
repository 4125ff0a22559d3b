# frozen_string_literal: true

module Recommendable
  module Relation
    # Gives the users' and the items' models the scores of a record that came from a list. They are not
    # attributes, so they stay out of SELECT, where they would break count and subqueries, and out of as_json.
    module ScoreReaders
      # Rails's newer format for Marshal keeps only attributes, so in a cache the scores become some.
      module Marshaled
        def marshal_dump
          dumped = super
          dumped.first.merge!(ScoreReaders.scores(self).stringify_keys)
          dumped
        end
      end

      class << self
        def scores(record) = record.instance_variable_get(:@recommendable_scores).to_h

        def attach(record, name, score)
          earlier = record.instance_variable_get(:@recommendable_scores)
          scores = earlier ? earlier.merge(name => score) : { name => score }
          record.instance_variable_set(:@recommendable_scores, scores)
          return if record.is_a?(Marshaled) || !record.class.method_defined?(:marshal_dump)

          record.class.include(Marshaled)
        end
      end

      %i[similar_score recommendation_score].each do |name|
        define_method(name) { has_attribute?(name) ? self[name] : ScoreReaders.scores(self)[name] }
      end
    end
  end
end
