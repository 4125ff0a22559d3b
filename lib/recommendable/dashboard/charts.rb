# frozen_string_literal: true

module Recommendable
  module Dashboard
    # The small drawings that the views share.
    module Charts
      # The side of a map's cell, in the units of its drawing.
      CELL = 26

      # A bar as long as +value+ is a share of +most+.
      def bar(value, most, kind = "lead")
        width = most.positive? ? (100.0 * value / most).clamp(0, 100).round(1) : 0
        rectangle = tag.rect(width: "#{width}%", height: "100%", rx: 2, class: kind)
        tag.svg(rectangle, class: "bar", "aria-hidden": true)
      end

      def short_number(number) = number < 1024 ? number.to_s : "#{(number / 1024.0).round}k"

      def view_box(cells) = [0, 0, *cells.map { |count| count * CELL }].join(" ")

      # Moves what is drawn around 0, 0 to the middle of a dot's cell.
      def at_cell(dot) = "translate(#{(dot.column * CELL) + (CELL / 2)} #{(dot.row * CELL) + (CELL / 2)})"

      # One outline around the cells of some dots.
      def cells_path(dots)
        dots.map { |dot| "M#{dot.column * CELL} #{dot.row * CELL}h#{CELL}v#{CELL}h-#{CELL}z" }.join
      end

      def group_color(group) = group&.color ? "c#{group.color}" : "plain"
    end
  end
end
