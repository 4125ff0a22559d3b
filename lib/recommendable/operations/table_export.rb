# frozen_string_literal: true

module Recommendable
  module Operations
    # Writes an export to a plain table beside the records, and replaces its rows in one transaction.
    class TableExport
      ROWS_AT_A_TIME = 2000
      NAME = { "a plain name, such as similar_books" => /\A[a-z_]\w*\z/i }.freeze

      def initialize(export, name)
        @export = export
        @name = Options::Rule.check(:table, name, NAME)
      end

      # Returns the number of rows.
      def write
        @export.key_columns.fetch("record").model.with_connection do |connection|
          connection.data_source_exists?(@name) ? check_columns(connection) : create(connection)
          connection.transaction { replace_rows(connection) }
        end
      end

      private

      def check_columns(connection)
        return if connection.columns(@name).map(&:name) == @export.columns

        raise OptionError,
              "the table #{@name} exists, and is not an export like this one. Choose another name"
      end

      def create(connection)
        connection.create_table(@name, primary_key: @export.columns - ["score"]) do |table|
          table.string :tenant, null: false if @export.columns.include?("tenant")
          @export.key_columns.each do |name, entity|
            key = entity.column
            # A binary key is exported in hexadecimal.
            type = key.type == :binary ? :string : key.sql_type
            table.column name, type, **{ null: false, collation: key.collation }.compact
          end
          table.float :score, limit: 53, null: false
        end
      end

      def replace_rows(connection)
        connection.delete("DELETE FROM #{connection.quote_table_name(@name)}", Database::Adapter::LABEL)
        count = 0
        @export.each_batch do |batch|
          batch.each_slice(ROWS_AT_A_TIME) { |rows| count += insert(connection, rows) }
        end
        count
      end

      def insert(connection, rows)
        values = rows.map { |row| "(#{row.map { |value| connection.quote(value) }.join(",")})" }
        sql = "INSERT INTO #{connection.quote_table_name(@name)} VALUES #{values.join(",")}"
        connection.update(sql, Database::Adapter::LABEL)
      end
    end
  end
end
