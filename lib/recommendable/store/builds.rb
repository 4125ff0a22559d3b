# frozen_string_literal: true

module Recommendable
  class Store
    # A store's rows in the builds table. A unique index allows one build in each state: running, active and
    # failed. A build with no state is waiting to be deleted. One more row, in the state evaluated, holds the
    # last evaluation.
    class Builds
      COLUMNS = Build.members.join(", ").freeze
      LABEL = Tables::LABEL
      KEPT_BACKTESTS = 30

      def initialize(store)
        @store = store
        @tables = store.tables
        @table = @tables.builds
      end

      def all
        @tables.read do |connection|
          sql = "SELECT #{COLUMNS} FROM #{@table} WHERE #{condition(connection)}"
          rows = connection.select_all(sql, LABEL)
          rows.map { |row| Build.from_row(row) }
        end
      end

      # The same from the primary, for those who are about to write.
      def latest = @tables.write { all }

      def active = all.find(&:active?)

      def active_token
        @tables.read { |connection| connection.select_value(active_query(:token), LABEL) }
      end

      # Every read runs this, so its values are bound, and a connection can prepare it once.
      def active_query(column, token = nil)
        sql = "SELECT #{column} FROM #{@table} WHERE recommender = ? AND tenant = ? AND state = 'active'"
        sql += " AND token = ?" if token
        Arel.sql(sql, @store.name, @store.tenant, *token)
      end

      # Returns the id.
      def insert(**values)
        now = Time.now
        row = { **values, recommender: @store.name, tenant: @store.tenant, started_at: now, updated_at: now }
        @tables.transaction do |connection|
          quoted = row.values.map { |value| connection.quote(value) }
          sql = "INSERT INTO #{@table} (#{row.keys.join(", ")}) VALUES (#{quoted.join(", ")})"
          connection.insert(sql, LABEL, returning: ["id"]).first
        end
      end

      # Returns whether any row matched.
      def update(where, **values)
        @tables.change do |connection|
          changes = @tables.pairs(connection, values).join(", ")
          sql = "UPDATE #{@table} SET #{changes} WHERE #{condition(connection, where)}"
          connection.update(sql, LABEL).positive?
        end
      end

      # Switches readers to a running build, and returns it. The caller has a transaction open.
      def activate(token, details)
        details = details.merge(backtests: backtests_with(details))
        %w[active failed].each { |state| update({ state: }, state: nil) }
        update({ token: }, state: "active", details: details.to_json)
        active
      end

      def fail(token, details)
        @tables.transaction do
          next unless update({ token:, state: "running" }, details: details.to_json, updated_at: Time.now)

          update({ state: "failed" }, state: nil)
          update({ token: }, state: "failed")
        end
      end

      def mark_unused(build)
        update({ token: build.token }, details: build.details.merge(unused_since: Time.now.to_i).to_json)
      end

      def record_evaluation(details)
        values = { token: "", format_version: Native::FORMAT_VERSION, details: details.to_json }
        update({ state: "evaluated" }, **values, updated_at: Time.now) || insert(state: "evaluated", **values)
      rescue ActiveRecord::RecordNotUnique
        retry
      end

      def clear
        update({}, state: nil)
        prune
      end

      # Deletes the lists of builds that will never serve again, and then the retired builds themselves.
      # Yields between statements.
      def prune(&block)
        retired = latest.select { |build| build.state.nil? || build.failed? }
        retired.each do |build|
          @store.lists.delete(build.id, &block)
          @tables.change do |connection|
            connection.delete("DELETE FROM #{@table} WHERE id = #{build.id} AND state IS NULL", LABEL)
          end
        end
      end

      private

      # Each build takes over the figures of those before it, whose rows are soon deleted.
      def backtests_with(details)
        earlier = active&.backtests || []
        own = details.dig(:time, :backtest)
        return earlier if own.blank?

        [*earlier, { built_at: Time.now.utc.iso8601, **own }].last(KEPT_BACKTESTS)
      end

      def condition(connection, values = {})
        @tables.pairs(connection, { recommender: @store.name, tenant: @store.tenant, **values }).join(" AND ")
      end
    end
  end
end
