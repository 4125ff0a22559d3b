# frozen_string_literal: true

Dir.glob("#{__dir__}/recommender/*.rb").each { require _1 }

module Recommendable
  # One call of the macro. Declaring it touches neither the database nor other models.
  class Recommender
    include Checking
    include Clustering
    include Naming
    include Predicting
    include Reading
    include Recommending
    include Similar
    include Sources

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

    def fingerprint = Fingerprint.new(self)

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
  end
end
