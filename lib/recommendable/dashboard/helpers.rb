# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What the views share. Whatever comes from the app's records is made plain text here, to be escaped.
    module Helpers
      def page_path(page, **query)
        query = { target: (@target.to_s if @targets&.many?), **query }.compact_blank.to_query
        ["#{request.script_name}#{Engine::PAGES.key(page)}".presence || "/", query].compact_blank.join("?")
      end

      def record_label(record)
        rule = Recommendable.config.dashboard_label
        label = rule ? rule.call(record) : record.attributes.values_at(*Explorer::NAMES).find(&:present?)
        # A new String, since one that is marked as safe would pass as HTML.
        String.new((label || "#{record.class.name} #{record.id}").to_s, encoding: Encoding::UTF_8).scrub.truncate(120)
      end

      def record_path(side, record) = page_path(:explore, side: side.name, id: side.key_of(record).to_s)

      def record_link(side, record) = tag.a(record_label(record), href: record_path(side, record))

      def whole_number(number) = Summary.number(number)

      def short_number(number) = number < 1024 ? number.to_s : "#{(number / 1024.0).round}k"

      def age(time)
        unit, count = ActiveSupport::Duration.build((Time.now - time).to_i.clamp(1..)).parts.first
        tag.time("#{count} #{unit.to_s.singularize.pluralize(count)} ago", datetime: time.iso8601, title: time.utc.to_s)
      end

      # A bar as long as +value+ is a share of +most+.
      def bar(value, most, kind = "lead")
        width = most.positive? ? (100.0 * value / most).clamp(0, 100).round(1) : 0
        tag.svg(tag.rect(width: "#{width}%", height: "100%", rx: 2, class: kind), class: "bar", "aria-hidden": true)
      end

      # Where each cluster's label goes: at its middle point, or lower if another is there.
      def label_places(map)
        middles = map.prototypes.keys.index_with do |number|
          own = map.points.select { _1.cluster == number }
          %i[x y].map { |axis| own.map(&axis).sort[own.size / 2] }
        end
        middles.sort_by { |_, (_, y)| y }.each_with_object({}) do |(number, (x, y)), places|
          places[number] = [x, [y, *places.values.select { (_1.first - x).abs < 0.3 }.map { _1.last + 0.045 }].max]
        end
      end
    end
  end
end
