# frozen_string_literal: true

module Recommendable
  class Schema
    # Turns a model's values of its key column into keys, and back. A key is what the database holds, as an
    # Integer or a String, whatever class the model's attribute has. Binary keys are in hexadecimal.
    class KeyType
      TYPES = %i[integer uuid string text citext binary].freeze

      # ActiveRecord has no type for MariaDB's UUID, or for a column that is called so in SQLite.
      def self.of(column) = column.sql_type.casecmp?("uuid") ? :uuid : column.type

      attr_reader :name

      def initialize(model, column)
        @attribute_type = model.type_for_attribute(column.name)
        @name = KeyType.of(column)
        @plain = @name != :binary && built_in?
        return if TYPES.include?(name) && (name != :binary || Database.adapter_of(model).binary_keys?)

        raise OptionError, "#{model.table_name}.#{column.name} is #{column.sql_type}, " \
                           "but keys must be integers, UUIDs or strings"
      end

      # Whether the model's values are keys as they stand.
      def plain? = @plain

      # Returns the key for anything that the model's find would take.
      def cast(value)
        value = @attribute_type.cast(value)
        @plain ? value : from_database(@attribute_type.serialize(value))
      end

      # Returns the keys for some values that the model has given.
      def keys(values) = @plain ? values : values.map { |value| cast(value) }

      # Returns the model's values for some keys.
      def values(keys)
        return keys if @plain

        keys.map { |key| @attribute_type.deserialize(to_database(key)) }
      end

      # Returns the key for its text in the store, or nil if no key is spelled so.
      def parse(text)
        name == :integer ? Integer(text, 10, exception: false) : text.dup.force_encoding(Encoding::UTF_8)
      end

      private

      def from_database(value) = value && name == :binary ? Database::BinaryKey.encode(value.to_s) : value

      def to_database(key) = name == :binary ? Database::BinaryKey.decode(key) : key

      def built_in? = @attribute_type.class.name.to_s.start_with?("ActiveModel::", "ActiveRecord::")
    end
  end
end
