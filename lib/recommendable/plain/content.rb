# frozen_string_literal: true

module Recommendable
  # What items are, for use without ActiveRecord: Hashes from an item's id to its text, its tags or a
  # short name.
  class Content
    BY_ID = { "a Hash from ids to strings" => Hash }.freeze
    KINDS = { text: BY_ID, tags: BY_ID, levenshtein: BY_ID }.freeze
    STRINGS = { "strings" => [String, Symbol] }.freeze

    def initialize(**fields)
      Options::Rule.check_all(fields, KINDS)
      corpus = Native::Corpus.new(Recommendable.config.memory_limit)
      fields.each_with_index do |(kind, values), number|
        values.each { |id, value| add(corpus, id, value, kind:, number:) }
      end
      @native = corpus.finish(Recommendable.config.to_native)
    end

    def similar_items(**options)
      Options.check(options, :similarity, only: %i[neighbors min_score])
      Lists.new(lists(**options))
    end

    def lists(**options) = @native.neighbors(nil, Options::Settings.new(**options).to_native)

    def inspect = "#<#{self.class}>"

    private

    def add(corpus, id, value, kind:, number:)
      texts = Array(value).compact.map { |text| in_utf8(text, id:, kind:) }
      # Tags that come as an Array are not split any further.
      kind = :tag if kind == :tags && value.is_a?(Array)
      # The empty text makes an item known even if it has no other.
      corpus.add({ kind:, number:, weight: 1 }, id, ["", *texts])
    end

    def in_utf8(value, id:, kind:)
      text = Options::Rule.check(kind, value, STRINGS).to_s.encode(Encoding::UTF_8)
      text.valid_encoding? ? text : raise(EncodingError)
    rescue EncodingError
      raise InputError, "the #{kind} of #{id.inspect} is not valid text"
    end
  end
end
