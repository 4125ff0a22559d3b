# frozen_string_literal: true

require "digest"

module Recommendable
  class Target
    # What a build records of the macro call that it was made for, so that a later deploy can tell what has
    # changed.
    class Fingerprint
      SCORING_OPTIONS = %i[score weight scale half_life position].freeze

      def initialize(schema)
        @schema = schema
        @definition = schema.definition
        @settings = @definition.settings
      end

      def to_h = { options:, definition: }

      # The settings of the fit, as text.
      def options
        options = @settings.for_fitting.except(:by_weight, :fresh, :min_friends)
        options[:metric] = :default if @settings.by_weight?
        options[:engine] = :sql if @settings.in_database?
        options.compact.transform_values(&:to_s)
      end

      def tables = @schema.entities.map { |entity| entity.model.table_name }.join(" and ")

      # The names of the options that are not as they were for a build: now, or in a +later+ fingerprint.
      def changes_since(build, later = to_h)
        changes = differences(build.details.fetch(:options, {}), later[:options])
        build.definition.empty? ? changes : changes + differences(build.definition, later[:definition])
      end

      # Whether scores, as they are read now, are on a build's scale.
      def same_scores?(build)
        return build.definition[:score] == score unless build.definition.empty?

        build.details.dig(:options, :feedback) == @settings.feedback.to_s
      end

      def other_scores?(build) = !build.nil? && !same_scores?(build)

      private

      def definition
        {
          tables:, score:, scope:, content:,
          tenant: @schema.tenancy.column,
          build: @definition.parts.sort.join(", "),
          candidates: @schema.candidates.any?.to_s
        }.compact_blank
      end

      def score
        rules = @definition.signals.map do |signal|
          [signal.rule, *signal.options.values_at(*SCORING_OPTIONS)].compact.join(" ")
        end
        rules.compact_blank.join(", ").presence
      end

      # A digest of which rows are read.
      def scope
        rules = @schema.chains.map do |chain|
          signal = chain.signal
          columns = signal.options.values_at(:timestamp, :item, :guests)
          [signal.association, *columns, signal.scope && scope_sql(chain)]
        end
        Digest::SHA256.hexdigest(rules.join(" "))[0, 16]
      end

      def scope_sql(chain)
        Database.timeless(Source::Rows.new(chain, @schema.tenancy, nil).scope)
      rescue StandardError
        # It needs a current tenant or user, and there is none here.
        nil
      end

      def content = @definition.content.map { |field| field.to_a.compact.join(" ") }.join(", ")

      def differences(before, now) = (before.keys | now.keys).reject { |name| before[name] == now[name] }
    end
  end
end
