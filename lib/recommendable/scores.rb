# frozen_string_literal: true

module Recommendable
  # The scores of a record that came from a list. They are not attributes, so they stay out of SELECT, where they
  # would break count and subqueries, and out of as_json.
  module Scores
    # Rails's newer format for Marshal keeps only attributes, so in a cache the scores become some.
    module Marshaled
      def marshal_dump = super.tap { |attributes, *| attributes.merge!(@recommendable_scores.to_h.stringify_keys) }
    end

    def self.keep_in_caches(model)
      model.include(Marshaled) if model.method_defined?(:marshal_dump) && !model.include?(Marshaled)
    end

    def self.attach(record, name, score)
      earlier = record.instance_variable_get(:@recommendable_scores).to_h
      record.instance_variable_set(:@recommendable_scores, earlier.merge(name => score))
    end

    %i[similar_score recommendation_score].each do |name|
      define_method(name) { has_attribute?(name) ? self[name] : @recommendable_scores&.[](name) }
    end
  end
end
