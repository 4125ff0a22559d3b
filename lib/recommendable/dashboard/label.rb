# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What the dashboard calls a record.
    module Label
      NAMES = %w[title name username].freeze
      TEXT = %i[string text citext].freeze
      LONGEST = 120

      class << self
        def of(record)
          label = rule ? rule.call(record) : name_of(record)
          label ||= "#{record.class.name} #{record.id}"
          # It is a new String, since one that is marked as safe would pass as HTML.
          String.new(label.to_s, encoding: Encoding::UTF_8).scrub.truncate(LONGEST)
        end

        # Whether the database holds a model's labels just as they are shown.
        def in_columns?(model)
          encrypted = model.encrypted_attributes.to_a.map(&:to_s)
          rule.nil? && (NAMES & model.attribute_names).all? do |name|
            TEXT.include?(model.columns_hash[name]&.type) && encrypted.exclude?(name)
          end
        end

        private

        def rule = Recommendable.config.dashboard_label

        def name_of(record) = (NAMES & record.attribute_names).map { |name| record[name] }.find(&:present?)
      end
    end
  end
end
