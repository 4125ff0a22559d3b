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
      @key = key.is_a?(Array) ? Side.refuse_composite(model) : key.to_s
      return if KEY_TYPES.include?(column.type)

      raise OptionError, "#{model.table_name}.#{key} is #{column.sql_type}, but keys must be integers, UUIDs or strings"
    end

    def column = model.columns_hash.fetch(key)

    def integer? = column.type == :integer

    def to_s = "#{model.base_class}.#{key}"

    def attribute = model.arel_table[key]

    def field = Source::Field.key(attribute, column, self)

    # The part that holds its similar lists.
    def list = :"similar_#{name}"

    # A key as it comes back from the store's bytes.
    def stored_key(bytes) = keys_of([bytes.dup.force_encoding(Encoding::UTF_8)]).first

    # The keys of a relation, or of records and ids, or of one of those.
    def keys_of(records)
      return selecting_key(records).then { _1.pluck(_1.select_values.first) } if query?(records)

      (records.is_a?(Enumerable) ? records.to_a : [records].compact).map do |record|
        next key_of(record) if record.is_a?(model)

        Check.one(name, record, { "#{model.name} records" => model, "ids" => [Integer, String, nil] })
        model.type_for_attribute(key).cast(record)
      end
    end

    # The records of +scope+ that have these keys, by key.
    def load(scope, keys)
      (scope.select_values.any? ? scope.select(key) : scope).where(key => keys).index_by { key_of(_1) }
    end

    # { key => value } as { record => value }, in the same order, less the records that +scope+ lacks.
    def by_record(scope, by_key)
      records = load(scope, by_key.keys)
      by_key.select { |key, _| records.key?(key) }.transform_keys(records)
    end

    # The part of +scope+ that is among +records+.
    def narrow(scope, records)
      keys = query?(records) ? Internals.subquery(selecting_key(records)) : keys_of(records)
      scope.where(Internals.sealed(attribute.in(keys)))
    end

    # A record's key as the database has it.
    def key_of(record) = record.has_attribute?(key) ? record.read_attribute_for_database(key) : record[key]

    private

    # Records are used as they are if they are loaded, and if selecting only their keys would upset DISTINCT's order.
    def query?(records)
      return false unless records.is_a?(ActiveRecord::Relation)

      !(records.klass <= model && (records.loaded? || (records.distinct_value && records.limit_value)))
    end

    # A relation of another model has to select the keys itself.
    def selecting_key(relation)
      relation = relation.unscope(:order) unless relation.limit_value || relation.offset_value
      return relation.reselect(key) if relation.klass.base_class == model.base_class
      return relation if relation.select_values.one?

      raise OptionError, "expected a relation of #{model}, or one that selects their ids, not of #{relation.klass}"
    end
  end
end
