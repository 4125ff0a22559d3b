# frozen_string_literal: true

require_relative "recommender/naming"
require_relative "recommender/predicting"
require_relative "recommender/reading"
require_relative "recommender/recommending"
require_relative "recommender/similar"

module Recommendable
  # One call of the macro. Declaring it touches neither the database nor other models.
  class Recommender
    include Naming
    include Predicting
    include Reading
    include Recommending
    include Similar

    NAME = { "a name" => [Symbol, String] }.freeze
    LAMBDA = { "a lambda" => Proc }.freeze
    RULES = {
      **Options::RATINGS, **Options::SIMILARITY, **Options::MODEL, **Options::OUTPUT,
      through: NAME, as: NAME, tenant: NAME, scope: LAMBDA,
      score: { "a column's name" => Symbol, "Arel.sql(...)" => String },
      timestamp: NAME.merge("false" => false),
      candidates: LAMBDA.merge("a Hash of them" => Hash)
    }.freeze

    attr_reader :model, :association, :options

    def initialize(model, association, options)
      @model = model
      @association = association.to_sym
      @options = options.compact.freeze
      explaining { check }
    end

    def chain = @chain ||= explaining { Chain.new(model, reflection, options[:through]&.to_sym) }

    def tenancy = @tenancy ||= explaining { Tenancy.new(self) }

    def store(tenant) = Store.new(model, name, tenancy.label(tenant))

    def parts = @parts ||= Options.parts(options, settings)

    def limit = options.fetch(:limit, Options::LIMIT)

    # The options as the core takes them.
    def settings = @settings ||= Options.settings(options, scored: options.key?(:score))

    # Says which macro call an error is about.
    def explaining
      yield
    rescue OptionError => e
      prefix = "#{model.name}.acts_as_recommendable #{association.inspect}: "
      raise e.message.start_with?(prefix) ? e : e.exception(prefix + e.message)
    end

    def inspect = "#<#{self.class} #{name}>"

    private

    def reflection = explaining { Chain.reflection(model, association, options[:through]&.to_sym) }

    def check
      Check.all(options, RULES)
      parts
      Check.all(options[:candidates], Candidates::LISTS.index_with(LAMBDA)) if options[:candidates].is_a?(Hash)
      [model, *loaded_item_model].each { Side.refuse_composite(_1) if Internals.composite_declared?(_1) }
    end

    # A guess that loads nothing. Whatever it misses is checked on first use.
    def loaded_item_model
      name = association.to_s.classify
      ActiveRecord::Base.descendants.select { _1.name == name && _1 == name.safe_constantize }
    end
  end
end
