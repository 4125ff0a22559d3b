# frozen_string_literal: true

module Recommendable
  class Schema
    # The users or the items of a recommender: their model, and the key by which ratings point at them.
    class Entity
      KEY_TYPES = %i[integer uuid string text citext].freeze

      # +side+ is :users or :items.
      attr_reader :side, :model, :key

      def initialize(side, model, key)
        Definition::Validation.refuse_composite_key(model) if key.is_a?(Array)
        raise OptionError, "#{model.table_name} has no primary key, but users and items need one" unless key

        Associations.check_key(model, key)
        @side = side
        @model = model
        @key = key.to_s
        return if KEY_TYPES.include?(column.type)

        raise OptionError,
              "#{model.table_name}.#{key} is #{column.sql_type}, but keys must be integers, UUIDs or strings"
      end

      def column = model.columns_hash.fetch(key)

      def attribute = model.arel_table[key]

      def integer? = column.type == :integer

      # The part of a build that holds their similar lists.
      def similar_part = :"similar_#{side}"

      def to_s = "#{model.base_class}.#{key}"

      # Keys in SQL

      # Their key, as it is held in a column of some type. That differs from the key's own type in a
      # polymorphic table of string ids.
      def expression(node = attribute, type = column.type)
        kind = if type == :uuid
                 :uuid
               elsif integer?
                 type == :integer ? :integer : :digits
               else
                 :text
               end
        Database::Expression.new(node, kind, type)
      end

      # Such an expression and their own key, in one type.
      def comparable(expression)
        nodes = [expression.node, attribute]
        return nodes if expression.type == column.type

        nodes.map { |node| Database.adapter_of(model).as_text(node) }
      end

      # Such an expression in the type of their own key.
      def as_key(expression)
        return expression.node if expression.type == column.type

        Database.adapter_of(model).as_key(expression.node, column)
      end

      # The condition that such an expression is the key of one of some +records+.
      def points_into(expression, records)
        pointer, own = comparable(expression)
        pointer.in(records.select(own).arel)
      end

      # The part of +scope+ that is among +records+.
      def narrow(scope, records)
        keys = query?(records) ? Internals.subquery(selecting_key(records)) : keys_of(records)
        scope.where(Internals.sealed(attribute.in(keys)))
      end

      # Keys in Ruby

      # A record's key as the database has it.
      def key_of(record) = record.has_attribute?(key) ? record.read_attribute_for_database(key) : record[key]

      # The keys of a relation, or of records and ids, or of one of those.
      def keys_of(records)
        if query?(records)
          keys = selecting_key(records)
          return keys.pluck(keys.select_values.first)
        end

        given = records.is_a?(Enumerable) ? records.to_a : [records].compact
        given.map { |record| record.is_a?(model) ? key_of(record) : cast(record) }
      end

      # A key as it comes back from the store's bytes.
      def stored_key(bytes) = cast(bytes.dup.force_encoding(Encoding::UTF_8))

      # Those of some keys that +scope+ has.
      def present_keys(scope, keys) = scope.where(key => keys).pluck(key)

      # The records of +scope+ that have these keys, by key.
      def load(scope, keys)
        scope = scope.select(key) if scope.select_values.any?
        scope.where(key => keys).index_by { |record| key_of(record) }
      end

      # { key => value } as { record => value }, in the same order, less the records that +scope+ lacks.
      def by_record(scope, by_key)
        records = load(scope, by_key.keys)
        by_key.select { |key, _| records.key?(key) }.transform_keys(records)
      end

      # Whether the database is to be asked for the keys. Records are used as they are if they are loaded, and
      # if selecting only their keys would upset the order of a DISTINCT.
      def query?(records)
        return false unless records.is_a?(ActiveRecord::Relation)
        return true unless records.klass <= model

        !records.loaded? && !(records.distinct_value && records.limit_value)
      end

      private

      def cast(id)
        Options::Rule.check(side, id, { "#{model.name} records" => model, "ids" => [Integer, String, nil] })
        model.type_for_attribute(key).cast(id)
      end

      # A relation of another model has to select the keys itself.
      def selecting_key(relation)
        relation = relation.unscope(:order) unless relation.limit_value || relation.offset_value
        return relation.reselect(key) if relation.klass.base_class == model.base_class
        return relation if relation.select_values.one?

        raise OptionError,
              "expected a relation of #{model}, or one that selects their ids, not of #{relation.klass}"
      end
    end
  end
end
