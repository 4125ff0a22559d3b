# frozen_string_literal: true

module Recommendable
  class Schema
    # The users or the items of a recommender: their model, and the key by which ratings point at them.
    class Entity
      # +side+ is :users or :items.
      attr_reader :side, :model, :key

      def initialize(side, model, key)
        Definition::Validation.refuse_composite_key(model) if key.is_a?(Array)
        raise OptionError, "#{model.table_name} has no primary key, but users and items need one" unless key

        Associations.check_key(model, key)
        @side = side
        @model = model
        @key = key.to_s
        @type = KeyType.new(model, column)
      end

      def column = model.columns_hash.fetch(key)

      def attribute = model.arel_table[key]

      def integer? = @type.name == :integer

      # The part of a build that holds their similar lists.
      def similar_part = :"similar_#{side}"

      def to_s = "#{model.base_class}.#{key}"

      # Keys in SQL

      # Their key, as it is held in a column of some type. That differs from the key's own type in a
      # polymorphic table of string ids.
      def expression(node = attribute, type = @type.name)
        kind = if %i[uuid binary].include?(type)
                 type
               elsif integer?
                 type == :integer ? :integer : :digits
               else
                 :text
               end
        Database::Expression.new(node, kind, type)
      end

      # Returns the nodes of an +expression+ and of their key column, cast so that they can be compared.
      def comparable(expression)
        nodes = [expression.node, attribute]
        return nodes if expression.type == @type.name

        nodes.map { |node| Database.adapter_of(model).as_text(node) }
      end

      # Returns the node of an +expression+, cast to the type of their key column.
      def as_key(expression)
        return expression.node if expression.type == @type.name

        Database.adapter_of(model).as_key(expression.node, column)
      end

      # The condition that an +expression+ is the key of one of the +records+.
      def points_into(expression, records)
        pointer, own = comparable(expression)
        pointer.in(records.select(own).arel)
      end

      # The part of +scope+ that is among +records+.
      def narrow(scope, records)
        keys = Internals.subquery(selecting_key(records)) if query?(records)
        keys ||= @type.values(keys_of(records).compact)
        scope.where(Internals.sealed(attribute.in(keys)))
      end

      # Keys in Ruby

      # A record's key as the database has it.
      def key_of(record)
        @type.plain? ? record[key] : @type.cast(record[key])
      end

      # The keys of a relation, or of records and ids, or of one of those.
      def keys_of(records)
        if query?(records)
          keys = selecting_key(records)
          return @type.keys(keys.pluck(keys.select_values.first))
        end

        given = records.is_a?(Enumerable) ? records.to_a : [records].compact
        given.map { |record| record.is_a?(model) ? key_of(record) : cast(record) }
      end

      # A key as it comes back from the store's bytes.
      def stored_key(bytes) = @type.parse(bytes)

      def keys_in(scope) = @type.keys(scope.pluck(attribute))

      # Integers need no casting or quoting, which would be a tenth of the cost of a short lookup.
      def with_keys(scope, keys)
        return scope.where(key => @type.values(keys)) unless integer? && keys.any? && keys.all?(Integer)

        scope.where(attribute.in(Arel.sql(keys.join(", "))))
      end

      # Returns the +keys+ for which +scope+ has a record.
      def present_keys(scope, keys) = keys_in(with_keys(scope, keys))

      # The records of +scope+ that have these keys, by key.
      def load(scope, keys)
        scope = scope.select(key) if scope.select_values.any?
        with_keys(scope, keys).index_by { |record| key_of(record) }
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
        own_id = ->(value) { !@type.plain? && !value.is_a?(ActiveRecord::Base) }
        rule = { "#{model.name} records" => model, "ids" => [Integer, String, nil, own_id] }
        Options::Rule.check(side, id, rule)
        @type.cast(id)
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
