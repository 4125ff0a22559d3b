# frozen_string_literal: true

module Recommendable
  class Export
    # Writes a plain table beside the records, and replaces its rows in one transaction.
    module Table
      ROWS_AT_A_TIME = 2000

      class << self
        # Returns the number of rows.
        def write(export, name)
          Check.one(:table, name, { "a plain name, such as similar_books" => /\A[a-z_]\w*\z/i })
          export.side.model.with_connection do |connection|
            connection.data_source_exists?(name) ? check(connection, export, name) : create(connection, export, name)
            connection.transaction { replace(connection, export, connection.quote_table_name(name)) }
          end
        end

        private

        def check(connection, export, name)
          return if connection.columns(name).map(&:name) == export.columns

          raise OptionError, "the table #{name} exists, and is not an export like this one. Choose another name"
        end

        def create(connection, export, name)
          key = export.side.column
          options = { null: false, collation: key.collation }.compact
          connection.create_table(name, id: false) do |table|
            table.string :tenant if export.columns.include?("tenant")
            %i[record neighbor].each { table.column _1, key.sql_type, **options }
            table.float :score, limit: 53, null: false
          end
        end

        def replace(connection, export, table)
          connection.delete("DELETE FROM #{table}", Store::LABEL)
          count = 0
          export.each_batch do |batch|
            batch.each_slice(ROWS_AT_A_TIME) do |rows|
              values = rows.map { |row| "(#{row.map { connection.quote(_1) }.join(",")})" }
              count += connection.update("INSERT INTO #{table} VALUES #{values.join(",")}", Store::LABEL)
            end
          end
          count
        end
      end
    end
  end
end
