# frozen_string_literal: true

module Recommendable
  module Dashboard
    class Map
      # Gives each dot and label the nearest free cells, so that none hides another. Places run from 0 to 1.
      class Grid
        # On a phone a label is a round button, which is as wide as so many cells.
        BUTTON = 4

        def initialize(columns, rows)
          @columns = columns
          @rows = rows
          @free = Array.new(columns) { Array.new(rows, true) }
          @labels = []
          steps = (-columns..columns).to_a.product((-rows..rows).to_a)
          @steps = steps.sort_by { |across, down| (across**2) + (down**2) }
        end

        # Returns a column and a row.
        def dot(across, down)
          column, row = nearest(across * (@columns - 1), down * (@rows - 1)) { |left, top| free?(left, top) }
          @free[column][row] = false
          [column, row]
        end

        # Returns the first of +width+ cells in a row.
        def label(across, down, width)
          column, row = nearest((across * (@columns - 1)) - (width / 2), down * (@rows - 1)) do |*cell|
            room_for_label?(*cell, width)
          end
          width.times { |step| @free[column + step][row] = false }
          @labels << [column, row]
          [column, row]
        end

        private

        def nearest(column, row)
          column = column.round
          row = row.round
          @steps.each do |across, down|
            return [column + across, row + down] if yield column + across, row + down
          end
        end

        def free?(column, row) = column >= 0 && row >= 0 && @free.dig(column, row) == true

        def room_for_label?(column, row, width)
          apart = @labels.all? { |left, top| (left - column).abs >= BUTTON || (top - row).abs >= BUTTON }
          apart && column.positive? && width.times.all? { |step| free?(column + step, row) }
        end
      end
    end
  end
end
