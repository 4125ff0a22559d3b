# frozen_string_literal: true

module Recommendable
  module Relation
    # The most records that a list may have from one group.
    class Cap
      GROUP = { "a column's name" => Symbol, "Arel.sql(...)" => Arel::Predications }.freeze

      # Goes down a ranking, and keeps each key that every cap still has room for. +groups+ leads from a key
      # to its rows, which have a value for each cap.
      def self.apply(caps, ranking, groups)
        counts = Hash.new(0)
        ranking.select do |key|
          places = groups.fetch(key).flat_map { |row| caps.zip(row) }.uniq
          places.reject! { |_cap, group| group.nil? }
          next false if places.any? { |cap, group| counts[[cap, group]] == cap.most }

          places.each { |place| counts[place] += 1 }
          true
        end
      end

      attr_reader :most, :group

      def initialize(most, per, model)
        @most = Options::Rule.check(:at_most, most, 1..Float::INFINITY)
        Options::Rule.check(:per, per, GROUP)
        @group = per.is_a?(Symbol) ? column(model, per.to_s) : per
      end

      private

      def column(model, name)
        return model.arel_table[name] if model.columns_hash.key?(model.attribute_alias(name) || name)

        suggestion = Wording.suggestion(name, model.column_names)
        raise OptionError, "per: #{model.table_name} has no column #{name.inspect}.#{suggestion}"
      end
    end
  end
end
