# frozen_string_literal: true

module Recommendable
  module Dashboard
    class Search
      # The words of a query. They match in any order, whatever their case and accents.
      class Words
        MOST = 12
        # Letters that Unicode does not take apart into a plain one and a mark.
        PLAIN = { "æ" => "ae", "œ" => "oe", "ø" => "o", "ł" => "l", "đ" => "d", "ı" => "i" }.freeze
        UNPLAIN = Regexp.union(PLAIN.keys)
        ESCAPE = "!"

        def initialize(query)
          text = fold(query)
          @words = text.scan(/[[:alnum:]\p{M}]+/).uniq.first(MOST).presence || [text.presence || query]
          @patterns = @words.map do |word|
            start = /(?<![[:alnum:]])#{Regexp.escape(word)}/
            [/#{start}(?![[:alnum:]])/, start]
          end
        end

        # Sorts a label by how well it matches: whole words, then their beginnings, then the shortest label.
        # It is nil if a word is missing.
        def rank(label)
          text = fold(label)
          return unless @words.all? { |word| text.include?(word) }

          misses = @patterns.sum { |patterns| patterns.count { |pattern| !text.match?(pattern) } }
          [misses, text.size]
        end

        # The condition that some SQL +text+ has every word.
        def all_in(text) = @words.map { |word| contains(text, escape(word)) }.inject(:and)

        # Points for each word that the +text+ has, and fewer if it has it but for the vowels, which may have
        # accents.
        def nearness(text)
          points = @words.map do |word|
            exact = escape(word)
            graded = Arel::Nodes::Case.new.when(contains(text, exact)).then(2)
            graded.when(contains(text, exact.tr("aeiouy", "_"))).then(1).else(0)
          end
          points.inject(:+)
        end

        private

        def fold(text)
          return text.downcase.delete("'") if text.ascii_only?

          unaccented = text.unicode_normalize(:nfkd).delete("\u0300-\u036f'’").unicode_normalize(:nfc)
          unaccented.downcase(:fold).gsub(UNPLAIN, PLAIN)
        end

        def escape(word) = ActiveRecord::Base.sanitize_sql_like(word, ESCAPE)

        def contains(text, pattern) = text.matches("%#{pattern}%", ESCAPE, true)
      end
    end
  end
end
