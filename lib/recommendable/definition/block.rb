# frozen_string_literal: true

module Recommendable
  class Definition
    # What can be said in the macro's block: where ratings come from, and what the items' content is.
    class Block
      WORDS = %i[comparisons dislikes levenshtein likes rankings signal tags text].freeze
      OPINION_OPTIONS = %i[through item guests scope timestamp weight].freeze
      MOST_FIELDS = 100

      attr_reader :content

      def initialize(&block)
        @signals = []
        @content = []
        return unless block

        block.arity == 1 ? yield(self) : instance_exec(&block)
      end

      def signals = @signals - dismissals

      # A block with nothing but dislikes keeps the macro's own ratings. Its rows mean "not interested".
      def dismissals = @signals.all? { |signal| signal.rule == :dislikes } ? @signals : []

      def signal(association, **options)
        add_signal(:amounts, association, options, also: %i[score scale half_life])
      end

      def likes(association, **options) = add_signal(:likes, association, options)

      def dislikes(association, **options) = add_signal(:dislikes, association, options)

      # +rows+ is a has_many whose records belong to a +winner+ and a +loser+.
      def comparisons(rows, winner: :winner, loser: :loser, **options)
        { rows:, winner:, loser: }.each do |name, association|
          Options::Rule.check(name, association, Options::Rule::NAME)
        end
        Options.check(options, :association, :signal, only: OPINION_OPTIONS - %i[through item])

        { likes: winner, dislikes: loser }.each do |rule, source|
          association = :"recommendable_#{rows}_#{source}"
          @signals << Signal.new(rule:, association:, options: { **options, through: rows, source: })
        end
      end

      def rankings(association, position: :position, **options)
        add_signal(:rankings, association, { position:, **options }, also: %i[position list])
      end

      def text(*names, **options) = add_content(:text, names, options)

      def tags(*names, **options) = add_content(:tags, names, options)

      def levenshtein(name)
        if content.any? { |field| field.kind == :levenshtein }
          raise OptionError, "levenshtein compares one column"
        end

        add_content(:levenshtein, [name], {})
      end

      private

      def add_signal(rule, association, options, also: [])
        Options::Rule.check(:association, association, Options::Rule::NAME)
        options = Options.check(options.compact, :association, :signal, only: OPINION_OPTIONS + also)
        @signals << Signal.new(rule:, association: association.to_sym, options:)
      end

      def add_content(kind, names, options)
        Options.check(options, :signal, only: %i[from weight])
        raise OptionError, "#{kind} needs the name of a column" if names.empty?

        names.each do |name|
          Options::Rule.check(kind, name, Options::Rule::NAME)
          weight = options.fetch(:weight, 1)
          @content << ContentField.new(kind:, name: name.to_s, from: options[:from], weight:)
        end
        raise OptionError, "content can have #{MOST_FIELDS} fields at most" if content.size > MOST_FIELDS
      end

      def method_missing(name, *)
        raise OptionError,
              "the block has no #{name}, only #{WORDS.join(", ")}.#{Wording.suggestion(name, WORDS)}"
      end

      def respond_to_missing?(*) = false
    end
  end
end
