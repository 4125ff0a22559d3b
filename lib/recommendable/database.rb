# frozen_string_literal: true

module Recommendable
  # Finds the adapter for a connection. Adapters hold what differs between the supported databases.
  module Database
    class << self
      # For writing SQL. Statements are run on a connection that is held meanwhile.
      def adapter_of(model) = model.with_connection { |connection| adapter_for(connection) }

      def adapter_for(connection)
        case connection.adapter_name
        when /postg/i then PostgreSQL.new(connection)
        when /mysql|trilogy/i then MySQL.new(connection)
        when /sqlite/i then SQLite.new(connection)
        else
          raise OptionError,
                "#{connection.adapter_name} is not supported. Use PostgreSQL, MySQL, MariaDB or SQLite"
        end
      end

      # Yields a model's connection, past the query cache.
      def uncached(model)
        model.with_connection do |connection|
          connection.uncached { yield connection }
        end
      end

      # A relation's statement without its times, for comparing. A scope such as "not yet expired" differs
      # from one moment to the next, and is still the same scope.
      def timeless(relation) = relation.to_sql.split(/'\d{4}-\d\d-\d\d[^']*'/)
    end
  end
end
