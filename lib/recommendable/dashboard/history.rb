# frozen_string_literal: true

module Recommendable
  module Dashboard
    # One user's rows in every association that the recommender reads, the newest first.
    class History
      # +seconds+ sorts the entries, and +time+ is the same where the column holds times.
      Entry = Struct.new(:item, :score, :seconds, :time, :signal, keyword_init: true)

      def initialize(target, user)
        @explorer = Explorer.new(target)
        @key = target.schema.users.key_of(user)
        @rows = @explorer.rows(target.schema.chains + target.schema.dismissals)
      end

      def size = @size ||= @rows.sum { |rows| relation(rows).count(:all) }

      def scored? = @rows.any?(&:score)

      def dated? = @rows.any? { |rows| rows.columns.timestamp&.kind == :time }

      # Whether anything tells which rows are the newest.
      def ordered? = @rows.any?(&:recency)

      def several_signals? = @rows.many?

      def entries(pager)
        page = several_signals? ? merged(pager) : read(@rows.first, pager.offset...pager.reach)
        records = @explorer.items(page.map(&:item))
        page.each { |entry| entry.item = records[entry.item] }.select(&:item)
      end

      private

      def relation(rows) = @explorer.existing(rows.of_users([@key]), rows)

      # Any one association may hold all of the rows up to the end of a page.
      def merged(pager)
        newest = @rows.flat_map { |rows| read(rows, 0...pager.reach) }
        sorted = newest.sort_by.with_index { |entry, place| [-(entry.seconds || -Float::INFINITY), place] }
        pager.slice(sorted)
      end

      def read(rows, places)
        timestamp = rows.columns.timestamp
        wanted = relation(rows).order(*order(rows)).offset(places.begin).limit(places.size)

        @explorer.pluck(wanted, rows.item, *figures(rows)).map do |key, score, seconds|
          time = Time.at(seconds.round).utc if seconds&.finite? && timestamp.kind == :time
          Entry.new(item: key, score:, seconds:, time:, signal: rows.signal)
        end
      end

      def figures(rows)
        adapter = Database.adapter_of(rows.model)
        timestamp = rows.columns.timestamp
        score = rows.score ? adapter.number(rows.score) : "NULL"
        seconds = timestamp ? adapter.epoch(timestamp) : "NULL"
        [Arel.sql("#{score} AS shown_score"), Arel.sql("#{seconds} AS shown_seconds")]
      end

      # The item settles ties, so that no row is on two pages.
      def order(rows) = [*rows.columns.chronology, rows.item.node].map(&:desc)
    end
  end
end
