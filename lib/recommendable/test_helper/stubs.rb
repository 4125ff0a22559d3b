# frozen_string_literal: true

module Recommendable
  module TestHelper
    # What the running test has said that reads are to give.
    module Stubs
      ALL = Concurrent::Map.new
      LIST = { "an Array of records, or a Hash of records and scores" => [Array, Hash] }.freeze

      class << self
        def list(operation, subject, list, by:, about: [])
          Options::Rule.check(:list, list, LIST)
          scores = list.is_a?(Hash) ? list : falling_scores(list)
          value(operation, subject, scores, by:, about:, records: scores.keys)
        end

        # Keeps a value for each recommender that could give it. +about+ has the records that the read is
        # asked about, and +records+ those that are in its answer.
        def value(operations, subject, value, by:, about: [], records: [])
          offers = Macro::Router.offers_to(subject, Array(operations), by:)
          refuse("#{describe(subject)} has no #{Array(operations).join(" or ")}") if offers.empty?

          records = about + records
          offers = offers.select { |offer| records.all?(entity(offer, subject).model) }
          refuse("no recommender of #{describe(subject)} has #{describe(records)}") if offers.empty?
          refuse("its records must be saved, since lists are relations") unless records.all?(&:persisted?)

          offers.each do |offer|
            keys = entity(offer, subject).keys_of(about)
            ALL[slot(offer.definition, offer.operation, subject, keys)] = value
          end
        end

        def find(definition, operation, subject, keys = []) = ALL[slot(definition, operation, subject, keys)]

        def clear = ALL.clear

        # Whether a read is about users or about items.
        def side(definition, operation, subject)
          return Options::Parts.side(operation) unless operation.start_with?("taste")

          model = subject.is_a?(Class) ? subject : subject.class
          model <= definition.model && !definition.content_alone? ? :users : :items
        end

        private

        def slot(definition, operation, subject, keys)
          [definition.name, operation, subject.is_a?(Class) ? subject.base_class.name : subject, keys.to_set]
        end

        def entity(offer, subject)
          Schema.of(offer.definition).entity(side(offer.definition, offer.operation, subject))
        end

        def falling_scores(records)
          records.each.with_index(1).to_h { |record, place| [record, 1.0 / place] }
        end

        def describe(given)
          return given.name if given.is_a?(Class)
          return "#{given.map(&:class).uniq.join(" and ")} records" if given.is_a?(Array)

          "this #{given.class}"
        end

        def refuse(reason) = raise(OptionError, "cannot stub that: #{reason}")
      end
    end
  end
end
