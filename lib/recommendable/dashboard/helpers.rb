# frozen_string_literal: true

module Recommendable
  module Dashboard
    # What the views share. Whatever comes from the app's records is made plain text here, to be escaped.
    module Helpers
      PAGES = { "" => :overview, "/explore" => :explore, "/quality" => :quality, "/map" => :map }.freeze
      STYLE = File.read("#{__dir__}/style.css").freeze
      # A command of ours, in which a backslash may escape a backtick, or one that a report mentions.
      COMMAND = %r{`(bin/rails (?:\\.|[^`\\])*)`|(bin/rails recommendable:\w+)}m

      # Every link keeps the chosen target, unless it names another or none.
      def page_path(page, **query)
        target = @target.to_s if @targets&.many?
        path = "#{request.script_name}#{PAGES.key(page)}".presence || "/"
        [path, { target:, **query }.compact_blank.to_query].compact_blank.join("?")
      end

      def page_title = [@title, action_name.capitalize, @target, "recommendable"].compact.join(" · ")

      # The page's heading, which also names its tab.
      def heading(title) = tag.h1(@title = title)

      def record_label(record) = Label.of(record)

      def record_query(entity, record) = { side: entity.side, id: entity.key_of(record).to_s }

      def record_path(entity, record) = page_path(:explore, **record_query(entity, record))

      def record_link(entity, record) = tag.a(record_label(record), href: record_path(entity, record))

      # Links to the records that a Reason names.
      def cause_links(reason)
        return "items that no longer exist" if reason.causes.empty?

        links = reason.causes.map do |cause|
          note = " (hidden from the app's lists)" if reason.hidden.include?(cause)
          safe_join([record_link(@target.schema.items, cause), note])
        end
        safe_join(links, "; ")
      end

      def signal_name(signal)
        name = signal.association.to_s.humanize
        signal.rule == :dislikes ? "#{name} (dislikes)" : name
      end

      def group_path(group) = page_path(:map, group: group.number)

      def whole_number(number) = Wording.number(number)

      def counted(count, noun) = Wording.count(count, noun)

      # A line of a report as a whole sentence, with its commands set as code.
      def sentence(line)
        text = line.upcase_first
        text += "." unless text.end_with?(".", "?")
        pairs = text.split(COMMAND).each_slice(2)
        safe_join(pairs.map { |words, command| [words, command && tag.code(command)] })
      end

      def paragraph(line, **attributes)
        tag.p(sentence(line), **attributes) if line
      end

      # A candidates: lambda may have no answer for one kind of list, which is no reason to lose the others.
      def attempt(&section)
        capture(&section)
      rescue OptionError => e
        tag.p(e.message, class: "warn")
      end
    end
  end
end
