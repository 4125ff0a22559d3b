# frozen_string_literal: true

require "json"

module Recommendable
  class Store
    # One recompute of one recommender and tenant: a row of the builds table.
    Build = Struct.new(
      :recommender, :tenant, :id, :state, :token, :format_version, :details, :started_at, :updated_at,
      keyword_init: true
    ) do
      def self.from_row(row)
        time = ActiveRecord::Type::DateTime.new
        new(
          **row.symbolize_keys,
          tenant: row["tenant"].presence,
          details: JSON.parse(row["details"], symbolize_names: true),
          started_at: time.deserialize(row["started_at"]),
          updated_at: time.deserialize(row["updated_at"])
        ).freeze
      end

      def self.describe(error) = "#{error.class}: #{error.message}".scrub.truncate(1000)

      # Why rows were left out, in words, from some +counts+.
      def self.skip_reasons(counts)
        reasons = {
          null_key: "with a NULL key", no_score: "with no usable score", orphaned: "of missing records"
        }
        reasons.filter_map do |reason, words|
          "#{Wording.number(counts[reason])} #{words}" if counts.fetch(reason, 0).positive?
        end
      end

      def active? = state == "active"

      def running? = state == "running"

      def failed? = state == "failed"

      def evaluated? = state == "evaluated"

      # It changes with every build, and never comes back.
      def cache_version = token

      def cache_key = "recommendable/#{recommender}/#{tenant}/#{token}"

      def finished_at
        updated_at unless running?
      end

      # Users, items and ratings, and what became of the other rows.
      def counts = details.fetch(:counts, {})

      def ratings = counts.fetch(:ratings, 0)

      # Content can give lists where there are no ratings.
      def empty? = ratings.zero? && lists.values.compact.sum.zero?

      # Rows left out, by reason.
      def skipped = counts.slice(:null_key, :no_score, :orphaned)

      # The number of lists that each part stored.
      def lists = details.fetch(:lists, {})

      def parts = lists.keys

      # Seconds, by phase.
      def timings = details.fetch(:timings, {})

      # For each similar part, the +search+ that ran and its measured +recall+.
      def searches = details.fetch(:searches, {})

      def options
        partitioned = searches.each_value.any? { |search| search[:search] == "partitioned" }
        details.fetch(:options, {}).merge(search: partitioned ? "partitioned" : "exact")
      end

      # What the macro said of the ratings and their tables. It is empty in format 1.
      def definition = details.fetch(:definition, {})

      # How the scores were read. It is nil in format 1.
      def scale
        scale = details[:scale]
        scale&.merge(kind: scale[:kind].to_sym)
      end

      # What its recommendations make of time, and how that did. It is nil without times.
      def time = details[:time]

      # Those figures for this build and the ones before it, oldest first.
      def backtests = details.fetch(:backtests, [])

      # When a recompute first found that no code uses it.
      def unused_since
        Time.at(details[:unused_since]) if details[:unused_since]
      end

      # The shares of a running build that jobs are making.
      def tasks = details.fetch(:tasks, [])

      def tasks_done? = tasks.all? { |task| task[:done] }

      # How far a running build's tasks are, or else its phase.
      def fraction
        shares = (tasks.presence || [details]).map { |task| task[:done] ? 1 : task[:fraction].to_f }
        shares.sum.fdiv(shares.size)
      end

      def maker = tasks.any? ? "#{tasks.size} jobs" : "process #{details[:pid]} on #{details[:host]}"

      def error = details[:error]
    end
  end
end
