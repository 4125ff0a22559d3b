# frozen_string_literal: true

require "csv"
require "active_support/core_ext/file/atomic"

module Recommendable
  class Export
    # Writes CSV. A key that a spreadsheet would take for a formula, a number or a date gets an apostrophe in front.
    module File
      UUID = /\A\h{8}(-\h{4}){3}-\h{12}\z/
      NOT_PLAIN = /\A(\P{L}|(true|false)\z|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\p{L}*\W*\d)/i
      # Spreadsheets keep 15 digits.
      EXACT = -999_999_999_999_999..999_999_999_999_999

      class << self
        # Returns the number of rows. An earlier file is replaced only by a complete one.
        def write(export, path)
          count = 0
          ::File.atomic_write(path) do |file|
            # Without the mark, Excel does not read UTF-8.
            csv = CSV.new(file.set_encoding(Encoding::UTF_8) << "\uFEFF") << export.columns
            export.each_batch { |rows| count += rows.each { |row| csv << row.map { cell(_1) } }.size }
          end
          count
        rescue SystemCallError => e
          raise Error, "cannot write #{path}: #{e.class.new.message}"
        end

        private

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
end
