# frozen_string_literal: true

module Recommendable
  # What can be said in the macro's block: where ratings come from, and what the items' content is.
  class Declaration
    NAME = { "a name" => [Symbol, String] }.freeze
    WEIGHT = { weight: 0.001..1000.0 }.freeze
    # How any association is read, on the macro or in its block.
    READING = {
      through: NAME, scope: { "a lambda" => Proc }, timestamp: NAME.merge("false" => false),
      score: { "a column's name" => Symbol, "Arel.sql(...)" => String }
    }.freeze
    OPINION = { **READING.except(:score), **WEIGHT }.freeze
    DURATION = { "a duration, such as 30.days" => ->(time) { time.is_a?(Numeric) && time.to_f.positive? } }.freeze
    AMOUNT = { **READING, **WEIGHT, scale: %i[linear log], half_life: DURATION }.freeze
    MOST_FIELDS = 100

    # One column of the items, or of an association of theirs.
    Field = Struct.new(:kind, :name, :from, :weight)

    attr_reader :signals, :fields

    def initialize(model, &block)
      @model = model
      @signals = []
      @fields = []
      block&.arity == 1 ? yield(self) : block && instance_exec(&block)
    end

    def amounts? = signals.any? { _1.rule == :amounts }

    # The weight of one fresh event of the lightest signal that fades, if any does.
    def fresh_amount = signals.select { _1.options[:half_life] }.map { _1.options.fetch(:weight, 1).to_f }.min

    # The scale of its opinions.
    def range = signals.any? { _1.rule == :dislikes } ? -1..1 : 0..1

    def signal(association, **options) = add(:amounts, association, options, AMOUNT)

    def likes(association, **options) = add(:likes, association, options, OPINION)

    def dislikes(association, **options) = add(:dislikes, association, options, OPINION)

    # +rows+ is a has_many whose records belong to a +winner+ and a +loser+.
    def comparisons(rows, winner: :winner, loser: :loser, **options)
      Check.all({ rows:, winner:, loser: }, { rows: NAME, winner: NAME, loser: NAME })
      Check.all(options, OPINION.except(:through))
      { likes: winner, dislikes: loser }.each do |rule, source|
        @signals << Signal.new(@model, rule, :"recommendable_#{rows}_#{source}", { **options, through: rows, source: })
      end
    end

    def rankings(association, position: :position, **options)
      add(:rankings, association, { position:, **options }, { **OPINION, position: NAME, list: NAME })
    end

    def text(*names, **options) = add_fields(:text, names, options)

    def tags(*names, **options) = add_fields(:tags, names, options)

    def levenshtein(name)
      raise OptionError, "levenshtein compares one column" if fields.any? { _1.kind == :levenshtein }

      add_fields(:levenshtein, [name], {})
    end

    private

    def add(rule, association, options, rules)
      Check.all({ association:, **options.compact }, { association: NAME, **rules })
      @signals << Signal.new(@model, rule, association.to_sym, options.compact)
    end

    def add_fields(kind, names, options)
      Check.all(options, { from: NAME, **WEIGHT })
      raise OptionError, "#{kind} needs the name of a column" if names.empty?

      from, weight = options[:from], options.fetch(:weight, 1)
      names.each { @fields << Field.new(kind, Check.one(kind, _1, NAME).to_s, from, weight) }
      raise OptionError, "content can have #{MOST_FIELDS} fields at most" if fields.size > MOST_FIELDS
    end

    def method_missing(name, *)
      words = Declaration.public_instance_methods(false) - %i[signals fields amounts? fresh_amount range]
      raise OptionError, "the block has no #{name}, only #{words.sort.join(", ")}.#{Check.hint(name, words)}"
    end

    def respond_to_missing?(*) = false
  end
end
