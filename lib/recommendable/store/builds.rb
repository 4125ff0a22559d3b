# frozen_string_literal: true

module Recommendable
  class Store
    # The rows of the builds table. A unique index allows one build in each state: running, active and failed.
    # A build with no state is waiting to be deleted. One more row, in the state evaluated, holds the last evaluation.
    class Builds
      COLUMNS = %w[id state token format_version details started_at updated_at].freeze

      def initialize(store)
        @store = store
        @table = store.table(:builds)
      end

      def all
        @store.read do |connection|
          sql = "SELECT #{COLUMNS.join(", ")} FROM #{@table} WHERE #{condition(connection, {})}"
          connection.select_all(sql, LABEL).map { Build.from_row(@store, _1) }
        end
      end

      def active = all.find(&:active?)

      def active_token = @store.read { _1.select_value(active_sql(_1, :token), LABEL) }

      def active_sql(connection, column, token = nil)
        "SELECT #{column} FROM #{@table} WHERE #{condition(connection, { state: "active", token: }.compact)}"
      end

      # Returns the id.
      def insert(**values)
        values.merge!(recommender: @store.name, tenant: @store.tenant, started_at: Time.now, updated_at: Time.now)
        @store.transaction do |connection|
          quoted = values.values.map { connection.quote(_1) }
          sql = "INSERT INTO #{@table} (#{values.keys.join(", ")}) VALUES (#{quoted.join(", ")})"
          connection.insert(sql, LABEL, "id")
        end
      end

      # Returns whether any row matched.
      def update(where, **values)
        @store.write do |connection|
          sql = "UPDATE #{@table} SET #{pairs(connection, values).join(", ")} WHERE #{condition(connection, where)}"
          connection.update(sql, LABEL).positive?
        end
      end

      # Switches readers to a running build, and returns it. The caller has a transaction open.
      def activate(token, details)
        %w[active failed].each { |state| update({ state: }, state: nil) }
        update({ token: }, state: "active", details: details.to_json)
        active
      end

      def fail(token, details)
        @store.transaction do
          next unless update({ token:, state: "running" }, details: details.to_json, updated_at: Time.now)

          update({ state: "failed" }, state: nil)
          update({ token: }, state: "failed")
        end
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
      def prune(&block)
        @store.write { all }.select { _1.state.nil? || _1.failed? }.each do |build|
          @store.lists.delete(build.id) { block&.call }
          @store.write { _1.delete("DELETE FROM #{@table} WHERE id = #{build.id} AND state IS NULL", LABEL) }
        end
      end

      private

      def pairs(connection, values) = values.map { |column, value| "#{column} = #{connection.quote(value)}" }

      def condition(connection, where)
        pairs(connection, { recommender: @store.name, tenant: @store.tenant, **where }).join(" AND ")
      end
    end
  end
end
