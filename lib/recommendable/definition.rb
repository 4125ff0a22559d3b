# frozen_string_literal: true

module Recommendable
  # What one call of the macro says. Making one touches neither the database nor other models.
  class Definition
    # The keys that stand for guests start with this.
    GUEST = "(guest) "

    attr_reader :model, :association, :options, :settings, :signals, :dismissals, :content, :name

    def initialize(model, association, options, &block)
      @model = model
      @content_alone = association.nil?
      @association = (association || users_name).to_sym
      @options = options.compact.freeze
      @name = "#{model.name}.#{own_name}"
      explaining { interpret(Block.new(&block)) }
    end

    # With no association, the macro is on the items' own model, and there are no users.
    def content_alone? = @content_alone

    def parts = @parts ||= settings.parts.freeze

    def users_name = model.name.demodulize.underscore.pluralize

    # Whether +by:+ means this recommender.
    def called?(by)
      return by <= model || false if by.is_a?(Class)

      [name, own_name.to_s, users_name, users_name.singularize].include?(by.to_s)
    end

    # Says which macro call an error is about.
    def explaining
      yield
    rescue OptionError => e
      prefix = "#{model.name}.acts_as_recommendable #{association.inspect}: "
      raise e.message.start_with?(prefix) ? e : e.exception(prefix + e.message)
    end

    def inspect = "#<#{self.class} #{name}>"

    private

    def own_name = options.fetch(:as, association)

    def interpret(block)
      Validation.new(self, block).check
      @content = block.content
      @signals = block.signals.map { |signal| signal.with_defaults(options.slice(:guests)) }
      @signals = own_signals if @signals.empty?
      @dismissals = block.dismissals

      given = options.except(*Options.names(:association))
      implied = { scored: options.key?(:score), guest_prefix: (GUEST if signals.any?(&:guests)) }
      @settings = Options::Settings.new(**implied, **implied_by(block), **given)
    end

    def own_signals
      return [] if content_alone?

      [Signal.new(rule: nil, association:, options: options.slice(*Options.names(:association)))]
    end

    def implied_by(block)
      return { algorithm: :item_knn, build: %i[similar_items recommendations] } if content_alone?
      return {} if block.signals.empty?

      signals.any?(&:amounts?) ? implied_by_amounts : implied_by_opinions
    end

    def implied_by_amounts
      lightest_fading = signals.select(&:half_life).map(&:weight).min
      { feedback: :implicit, duplicates: :sum, fresh: lightest_fading }
    end

    def implied_by_opinions
      return { duplicates: :mean } if options[:feedback] == :implicit

      signed = signals.any? { |signal| signal.rule == :dislikes }
      { feedback: :explicit, duplicates: :mean, range: signed ? -1..1 : 0..1 }
    end
  end
end
