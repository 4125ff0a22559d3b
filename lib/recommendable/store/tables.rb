# frozen_string_literal: true

module Recommendable
  class Store
    # The gem's two tables in one model's database, and the connections to them.
    class Tables
      LABEL = Database::Adapter::LABEL
      MISSING = /recommendable_(builds|lists).*(does not|doesn't) exist|no such table: .*recommendable_/

      def initialize(model)
        @model = model
      end

      def builds = quoted(:builds)

      def lists = quoted(:lists)

      def exist? = write { |connection| connection.data_source_exists?(table_name(:builds)) }

      # Yields a connection past the query cache, which would hold on to a build that has been replaced.
      def read(&block)
        Database.uncached(@model, &block)
      rescue ActiveRecord::StatementInvalid => e
        raise unless e.message.match?(MISSING)

        raise NotInstalledError, "the tables of recommendable are missing from #{@model.name}'s database. " \
                                 "Run bin/rails generate recommendable:install && bin/rails db:migrate"
      end

      # Connects to the primary, whatever role the caller is in.
      def write(&block)
        ActiveRecord::Base.connected_to(role: ActiveRecord.writing_role) { read(&block) }
      end

      # The same, for a block that changes rows. It may be run again, if the database was locked.
      def change
        write { |connection| Database.adapter_for(connection).in_turn { yield connection } }
      end

      # It is a savepoint, if the caller has a transaction open.
      def transaction
        failure = nil
        change do |connection|
          failure = nil
          connection.transaction(requires_new: true) do
            yield connection
          rescue ActiveRecord::StatementInvalid => e
            failure = e
            raise
          end
        end
      rescue ActiveRecord::StatementInvalid => e
        # On a full disk SQLite rolls back by itself, and the error of a second rollback would hide why.
        raise failure || e
      end

      # Each column with its value, for a SET or a WHERE.
      def pairs(connection, values) = values.map { |column, value| "#{column} = #{connection.quote(value)}" }

      private

      def quoted(name) = adapter_class.quote_table_name(table_name(name))

      def adapter_class = @adapter_class ||= @model.adapter_class

      def table_name(name)
        "#{ActiveRecord::Base.table_name_prefix}recommendable_#{name}#{ActiveRecord::Base.table_name_suffix}"
      end
    end
  end
end
