# frozen_string_literal: true

require "csv"
require "active_support/core_ext/file/atomic"

module Recommendable
  module Operations
    # Writes an export as CSV. A key that a spreadsheet would take for a formula, a number or a date gets an
    # apostrophe in front.
    class CsvExport
      UUID = /\A\h{8}(-\h{4}){3}-\h{12}\z/
      NOT_PLAIN = /\A(\P{L}|(true|false)\z|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\W*\d)/i
      # Spreadsheets keep 15 digits.
      EXACT = -999_999_999_999_999..999_999_999_999_999
      # Without it, Excel does not read UTF-8.
      BYTE_ORDER_MARK = "\uFEFF"

      def initialize(export, path)
        @export = export
        @path = path
      end

      # Returns the number of rows. An earlier file is replaced only by a complete one.
      def write
        File.atomic_write(@path) do |file|
          file.set_encoding(Encoding::UTF_8)
          file << BYTE_ORDER_MARK
          write_rows(CSV.new(file))
        end
      rescue SystemCallError => e
        raise Error, "cannot write #{@path}: #{e.class.new.message}"
      end

      private

      def write_rows(csv)
        csv << @export.columns
        count = 0
        @export.each_batch do |rows|
          rows.each { |row| csv << row.map { |value| cell(value) } }
          count += rows.size
        end
        count
      end

      def cell(value)
        case value
        when Integer then EXACT.cover?(value) ? value : "'#{value}"
        when String then value.match?(NOT_PLAIN) && !value.match?(UUID) ? "'#{value}" : value
        else value
        end
      end
    end
  end
end
