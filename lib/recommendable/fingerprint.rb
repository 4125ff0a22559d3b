# frozen_string_literal: true

require "digest"

module Recommendable
  # What a build records of the macro call that it was made for, so that a later deploy can tell what has changed.
  class Fingerprint
    # A scope such as "in the last year" is the same scope from one day to the next.
    TIME = /'\d{4}-\d\d-\d\d[^']*'|\b\d{9,}(\.\d+)?/

    def initialize(recommender)
      @recommender = recommender
    end

    def to_h = { options:, definition: }

    # The settings of the fit, as text.
    def options
      settings = @recommender.settings
      metric = settings[:by_weight] ? :default : settings[:metric]
      named = settings.except(:by_weight, :fresh, :min_friends).merge(metric:, engine: @recommender.options[:engine])
      named.compact.transform_values(&:to_s)
    end

    def tables = [@recommender.users, @recommender.items].compact.map { |side| side.model.table_name }.join(" and ")

    # The names of the options that are not as they were for a build.
    def changes_since(build)
      changes = differences(build.details.fetch(:options, {}), options)
      build.definition.empty? ? changes : changes + differences(build.definition, definition)
    end

    # Whether scores, as they are read now, are on a build's scale.
    def same_scores?(build)
      return build.definition[:score] == score unless build.definition.empty?

      build.options[:feedback] == @recommender.settings[:feedback].to_s
    end

    private

    def definition
      {
        tables:, score:, scope:, content:,
        tenant: @recommender.tenancy.column,
        build: @recommender.parts.sort.join(", "),
        candidates: @recommender.options.key?(:candidates).to_s
      }.compact_blank
    end

    def score
      rules = @recommender.signals.map do |signal|
        [signal.rule, *signal.options.values_at(:score, :weight, :scale, :half_life, :position)].compact.join(" ")
      end
      rules.compact_blank.join(", ").presence
    end

    def scope
      statements = @recommender.signals.map { |signal| [signal.reflection.name, signal.options[:timestamp]] }
      scoped = @recommender.signals.select { |signal| signal.options[:scope] }
      statements += scoped.map { |signal| scope_sql(signal) }
      Digest::SHA256.hexdigest(statements.join(" "))[0, 16]
    end

    def scope_sql(signal)
      Source::Query.new(signal, @recommender.tenancy, nil).scope.to_sql.gsub(TIME, "")
    rescue StandardError
      # It needs a current tenant or user, and there is none here.
      ""
    end

    def content = @recommender.fields.map { |field| field.to_a.compact.join(" ") }.join(", ")

    def differences(before, now) = (before.keys | now.keys).reject { |name| before[name] == now[name] }
  end
end
