# frozen_string_literal: true

module Recommendable
  # What items are, for use without ActiveRecord: Hashes from an item's id to its text, its tags or a short name.
  class Content
    BY_ID = { "a Hash from ids to strings" => Hash }.freeze
    KINDS = %i[text tags levenshtein].freeze
    STRINGS = { "strings" => [String, Symbol] }.freeze

    def initialize(**fields)
      Check.all(fields, KINDS.to_h { [_1, BY_ID] })
      corpus = Native::Corpus.new(Recommendable.config.memory_limit)
      fields.each_with_index do |(kind, values), number|
        values.each do |id, value|
          # Tags that come as an Array are not split any further.
          field = { kind: kind == :tags && value.is_a?(Array) ? :tag : kind, number:, weight: 1 }
          corpus.add(field, id, ["", *Array(value).compact.map { text(kind, id, _1) }])
        end
      end
      @native = corpus.finish(Options.native({}))
    end

    def similar_items(**options)
      Check.all(options, Options::SIMILARITY.slice(:neighbors, :min_score))
      Lists.new(lists(options))
    end

    def lists(options) = @native.neighbors(nil, Options.native(Options.similarity(options)))

    def inspect = "#<#{self.class}>"

    private

    def text(kind, id, value)
      text = Check.one(kind, value, STRINGS).to_s.encode(Encoding::UTF_8)
      text.valid_encoding? ? text : raise(EncodingError)
    rescue EncodingError
      raise InputError, "the #{kind} of #{id.inspect} is not valid text"
    end
  end
end
