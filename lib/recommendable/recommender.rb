# frozen_string_literal: true

require_relative "recommender/naming"
require_relative "recommender/reading"
require_relative "recommender/similar"

module Recommendable
  # One call of the macro. Declaring it touches neither the database nor other models.
  class Recommender
    include Naming
    include Reading
    include Similar

    PARTS = %i[similar_items similar_users].freeze

    NAME = { "a name" => [Symbol, String] }.freeze
    LAMBDA = { "a lambda" => Proc }.freeze
    RULES = {
      **Options::RATINGS, **Options::SIMILARITY,
      through: NAME, as: NAME, tenant: NAME, scope: LAMBDA,
      score: { "a column's name" => Symbol, "Arel.sql(...)" => String },
      timestamp: NAME.merge("false" => false),
      candidates: LAMBDA.merge("a Hash of them" => Hash),
      limit: 1..100_000,
      build: { "an Array" => ->(parts) { parts.is_a?(Array) && parts.any? }, "a Symbol" => Symbol }
    }.freeze

    attr_reader :model, :association, :options

    def initialize(model, association, options)
      @model = model
      @association = association.to_sym
      @options = options.compact.freeze
      explaining { check }
    end

    def chain = @chain ||= explaining { Chain.new(self) }

    def tenancy = @tenancy ||= explaining { Tenancy.new(self) }

    def store(tenant) = Store.new(model, name, tenancy.label(tenant))

    def parts = Array(options.fetch(:build, PARTS))

    def limit = options.fetch(:limit, Options::LIMIT)

    # The options as the core takes them.
    def settings = @settings ||= { **Options.ratings(options, scored: options.key?(:score)), **Options.similarity(options) }

    # Says which macro call an error is about.
    def explaining
      yield
    rescue OptionError => e
      prefix = "#{model.name}.acts_as_recommendable #{association.inspect}: "
      raise e.message.start_with?(prefix) ? e : e.exception(prefix + e.message)
    end

    def inspect = "#<#{self.class} #{name}>"

    private

    def check
      Check.all(options, RULES)
      Array(options[:build]).each { Check.one(:build, _1, PARTS) }
      Check.all(options[:candidates], Candidates::LISTS.index_with(LAMBDA)) if options[:candidates].is_a?(Hash)
      # The items' model is looked at only if it is loaded already. Otherwise Chain does so on first use.
      items = ActiveRecord::Base.descendants.select { _1.name == association.to_s.classify && _1.name.safe_constantize == _1 }
      [model, *items].each { Side.refuse_composite(_1) if Internals.composite_declared?(_1) }
    end
  end
end
