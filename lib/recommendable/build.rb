# frozen_string_literal: true

require "json"

module Recommendable
  # One recompute of one recommender and tenant.
  Build = Struct.new(:recommender, :tenant, :id, :state, :token, :format_version, :details, :started_at, :updated_at,
                     keyword_init: true) do
    def self.from_row(store, row)
      type = ActiveRecord::Type::DateTime.new
      times = row.slice("started_at", "updated_at").transform_values { type.deserialize(_1) }
      details = JSON.parse(row.fetch("details"), symbolize_names: true)
      new(**row.merge(times).symbolize_keys, details:, recommender: store.name, tenant: store.tenant.presence).freeze
    end

    def self.describe(error) = "#{error.class}: #{error.message}".scrub.truncate(1000)

    def active? = state == "active"

    def running? = state == "running"

    def failed? = state == "failed"

    def evaluated? = state == "evaluated"

    # Changes with every build, and never comes back: for the keys of fragment caches.
    def cache_version = token

    def cache_key = "recommendable/#{recommender}/#{tenant}/#{token}"

    def finished_at = (updated_at unless running?)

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
      partitioned = searches.each_value.any? { _1[:search] == "partitioned" }
      details.fetch(:options, {}).merge(search: partitioned ? "partitioned" : "exact")
    end

    # What the macro said of the ratings and their tables. It is empty in format 1.
    def definition = details.fetch(:definition, {})

    # How the scores were read. It is nil in format 1.
    def scale = details[:scale]&.then { |scale| scale.merge(kind: scale[:kind].to_sym) }

    # When a recompute first found that no model declares its recommender.
    def unused_since = details[:unused_since]&.then { |seconds| Time.at(seconds) }

    # The shares of a running build that jobs are making.
    def tasks = details.fetch(:tasks, [])

    # Of a running build's tasks, or else of its phase.
    def fraction
      shares = (tasks.presence || [details]).map { _1[:done] ? 1 : _1[:fraction].to_f }
      shares.sum.fdiv(shares.size)
    end

    def maker = tasks.any? ? "#{tasks.size} jobs" : "process #{details[:pid]} on #{details[:host]}"

    def error = details[:error]
  end
end
