# frozen_string_literal: true

module Recommendable
  # The users or the items of a recommender: their model, and the column by which ratings point at them.
  class Side
    KEY_TYPES = %i[integer uuid string text citext].freeze

    def self.refuse_composite(model)
      raise OptionError, "#{model.name} has a composite primary key, but users and items need a single key"
    end

    attr_reader :name, :model, :key

    def initialize(name, model, key)
      @name = name
      @model = model
      @key = key
      return if KEY_TYPES.include?(column.type)

      raise OptionError, "#{model.table_name}.#{key} is #{column.sql_type}, but keys must be integers, UUIDs or strings"
    end

    def column = model.columns_hash.fetch(key)

    def integer? = column.type == :integer

    def attribute = model.arel_table[key]

    # A record's key as the database has it.
    def key_of(record) = record.has_attribute?(key) ? record.read_attribute_for_database(key) : record[key]
  end
end
