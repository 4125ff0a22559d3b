# frozen_string_literal: true

require_relative "adapters/formulas"
require_relative "adapters/base"
require_relative "adapters/mysql"
require_relative "adapters/postgresql"
require_relative "adapters/sqlite"

module Recommendable
  # All that differs between the databases.
  module Adapters
    # A batch took too long or was cut short, and a smaller one may do.
    class Oversized < Error; end

    # Yields a model's connection, past the query cache.
    def self.uncached(model) = model.with_connection { |connection| connection.uncached { yield connection } }

    # For writing SQL. Statements are run on a connection that is held meanwhile.
    def self.of(model) = model.with_connection { Adapters.for(_1) }

    def self.for(connection)
      case connection.adapter_name
      when /postg/i then PostgreSQL.new(connection)
      when /mysql|trilogy/i then MySQL.new(connection)
      when /sqlite/i then SQLite.new(connection)
      else raise OptionError, "#{connection.adapter_name} is not supported. Use PostgreSQL, MySQL, MariaDB or SQLite"
      end
    end
  end
end
