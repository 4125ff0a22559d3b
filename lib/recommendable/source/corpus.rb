# frozen_string_literal: true

module Recommendable
  class Source
    # The columns that the macro's block names as the items' content.
    class Corpus
      def initialize(source)
        @source = source
        @fields = source.definition.content
        @items = source.schema.items
      end

      # Returns the dataset with the lists that content gives, for all items or +only+ one. Yields the
      # fraction done.
      def blend(dataset, settings, only: nil, &progress)
        return dataset if @fields.empty?

        content = read(&progress)
        eligible = @source.eligible(:similar_items, @items)
        lists = content.neighbors(only, settings.to_native.merge(eligible:), &progress)
        dataset.blend(lists, settings.to_native)
      ensure
        [content, eligible, lists].compact.each(&:release)
      end

      private

      def read(&progress)
        corpus = Native::Corpus.new(Recommendable.config.memory_limit)
        records = @source.records(@items.model)

        @fields.each_with_index do |field, number|
          rows, attribute, kind = locate(field, records)
          expressions = [@items.expression, Database::Expression.new(attribute, :text)]
          batches = Database::Batches.new(expressions) { |range| rows.where(range) }
          batches.each(@items.attribute, records) do |packed, count, fraction|
            corpus.add_batch({ kind:, number:, weight: field.weight }, packed, count)
            progress&.call(fraction)
          end
        end
        corpus.finish(Recommendable.config.to_native, &progress)
      end

      # Returns the relation that has a field, its attribute, and its kind. In an association each row is one
      # whole tag.
      def locate(field, records)
        reflection = @source.schema.reflection_of(field)
        unless reflection
          return [records, @items.model.arel_table[column(@items.model, field.name)], field.kind]
        end

        rows, table = join(records, reflection)
        name = field.from ? column(reflection.klass, field.name) : reflection.klass.primary_key
        [rows, table[name], field.kind == :tags ? :tag : field.kind]
      end

      # Default scopes are applied apart, as they are for this tenant. Returns the rows, and the last table.
      def join(records, reflection)
        models = reflection.chain.map(&:klass)
        joins = Internals.joins(@items.model, reflection.name, models.map(&:unscoped))
        tables = models.map do |model|
          named = joins.map(&:left).index_by { |table| Schema::Associations.table_name(table) }
          named[model.table_name]
        end
        conditions = models.zip(tables).filter_map { |model, table| counting(model, table) }
        [conditions.inject(records.joins(joins), :where), tables.first]
      end

      # The condition that a row of a joined table counts, unless all of them do.
      def counting(model, table)
        rows = @source.records(model)
        return if rows.values.compact_blank.empty?

        key = [model.primary_key, @source.tenancy.column].find { |name| model.columns_hash.key?(name) }
        raise OptionError, "#{model.table_name} has a default scope, and so needs a primary key" unless key

        table[key].in(rows.select(key).arel)
      end

      def column(model, name)
        if model.encrypted_attributes&.include?(name.to_sym)
          raise OptionError,
                "#{model.table_name}.#{name} is encrypted, so the database cannot read it out as content"
        end
        return name if model.columns_hash.key?(name)

        suggestion = Wording.suggestion(name, model.column_names)
        raise OptionError, "#{model.table_name} has no column #{name.inspect}.#{suggestion}"
      end
    end
  end
end
