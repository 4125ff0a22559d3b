# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What the views share. Whatever comes from the app's records is made plain text here, to be escaped.
    module Helpers
      PAGES = { "" => :overview, "/explore" => :explore, "/quality" => :quality, "/map" => :map }.freeze
      STYLE = File.read("#{__dir__}/style.css").freeze

      def page_path(page, **query)
        target = @target.to_s if @targets&.many?
        path = "#{request.script_name}#{PAGES.key(page)}".presence || "/"
        [path, { target:, **query }.compact_blank.to_query].compact_blank.join("?")
      end

      def record_label(record)
        rule = Recommendable.config.dashboard_label
        label = rule ? rule.call(record) : record.attributes.values_at(*Explorer::NAMES).find(&:present?)
        label ||= "#{record.class.name} #{record.id}"
        # It is a new String, since one that is marked as safe would pass as HTML.
        String.new(label.to_s, encoding: Encoding::UTF_8).scrub.truncate(120)
      end

      def record_path(entity, record) = page_path(:explore, side: entity.side, id: entity.key_of(record).to_s)

      def record_link(entity, record) = tag.a(record_label(record), href: record_path(entity, record))

      def whole_number(number) = Wording.number(number)

      def short_number(number) = number < 1024 ? number.to_s : "#{(number / 1024.0).round}k"

      def age(time)
        seconds = (Time.now - time).to_i.clamp(1..)
        unit, count = ActiveSupport::Duration.build(seconds).parts.first
        words = "#{Wording.count(count, unit.to_s.singularize)} ago"
        tag.time(words, datetime: time.iso8601, title: time.utc.to_s)
      end

      # A bar as long as +value+ is a share of +most+.
      def bar(value, most, kind = "lead")
        width = most.positive? ? (100.0 * value / most).clamp(0, 100).round(1) : 0
        rectangle = tag.rect(width: "#{width}%", height: "100%", rx: 2, class: kind)
        tag.svg(rectangle, class: "bar", "aria-hidden": true)
      end
    end
  end
end
