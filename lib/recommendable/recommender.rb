# frozen_string_literal: true

%w[clustering naming predicting reading recommending similar sources].each { require_relative "recommender/#{_1}" }

module Recommendable
  # One call of the macro. Declaring it touches neither the database nor other models.
  class Recommender
    include Clustering
    include Naming
    include Predicting
    include Reading
    include Recommending
    include Similar
    include Sources

    LAMBDA = { "a lambda" => Proc }.freeze
    RULES = {
      **Options::RATINGS, **Options::SIMILARITY, **Options::MODEL, **Options::EMBEDDING, **Options::CONTENT,
      **Options::OUTPUT, **Declaration::READING,
      engine: %i[native sql], shards: 1..100, as: Declaration::NAME, tenant: Declaration::NAME,
      candidates: LAMBDA.merge("a Hash of them" => Hash)
    }.freeze

    attr_reader :model, :association, :options

    def initialize(model, association, options, &block)
      @model = model
      @content_alone = association.nil?
      @association = (association || users_name).to_sym
      @options = options.compact.freeze
      explaining do
        @declaration = Declaration.new(model, &block)
        check
      end
    end

    def tenancy = @tenancy ||= explaining { Tenancy.new(self) }

    def store(tenant) = Store.new(model, name, tenancy.label(tenant))

    def parts = @parts ||= Parts.of(all_options, settings)

    def limit = options.fetch(:limit, Options::LIMIT)

    # The options as the core takes them.
    def settings = @settings ||= Options.settings(all_options, scored: options.key?(:score))

    # Those that were given, and those that the block implies.
    def all_options = implied_options.merge(options)

    # The same, as a build records them.
    def fingerprint = settings.merge(options.slice(:engine)).compact.transform_values(&:to_s)

    def in_database? = options[:engine] == :sql

    def friends_of_friends? = options[:algorithm] == :friends_of_friends

    def shards = options.fetch(:shards, 1)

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
      check_declaration
      check_weights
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
