# frozen_string_literal: true

module Recommendable
  class Source
    # The columns that the macro's block names as the items' content.
    class Corpus
      def initialize(source)
        @fields = source.recommender.fields
        @side = source.recommender.items
        @source = source
      end

      # Returns the dataset with the lists that content gives, for all items or +only+ one. Yields the fraction done.
      def blend(dataset, settings, only: nil, &progress)
        return dataset if @fields.empty?

        content = read(&progress)
        eligible = @source.eligible(:similar_items, @side)
        lists = content.neighbors(only, Options.native(settings.merge(eligible:)), &progress)
        dataset.blend(lists, Options.native(settings))
      ensure
        [content, eligible, lists].compact.each(&:release)
      end

      private

      def read(&progress)
        corpus = Native::Corpus.new(Recommendable.config.memory_limit)
        records = @source.records(@side)
        @fields.each_with_index do |field, number|
          rows, text, kind = locate(field, records)
          Batches.new([@side.field, Field.new(text, :text)]) { rows.where(_1) }.each(@side.attribute, records) do
            corpus.add_batch({ kind:, number:, weight: field.weight }, _1, _2)
            progress&.call(_3)
          end
        end
        corpus.finish(Options.native({}), &progress)
      end

      # The relation that has a field, its attribute, and its kind. In an association each row is one whole tag.
      def locate(field, records)
        reflection = @source.recommender.reflection_of(field)
        return [records, @side.model.arel_table[column(@side.model, field.name)], field.kind] unless reflection

        rows, table = join(records, reflection)
        name = field.from ? column(reflection.klass, field.name) : reflection.klass.primary_key
        [rows, table[name], field.kind == :tags ? :tag : field.kind]
      end

      # Default scopes are applied apart, as they are for this tenant. Returns the rows, and the last table.
      def join(records, reflection)
        models = reflection.chain.map(&:klass)
        joins = Internals.joins(@side.model, reflection.name, models.map(&:unscoped))
        tables = models.map { |model| joins.map(&:left).reverse.find { Chain.table_name(_1) == model.table_name } }
        conditions = models.zip(tables).filter_map { |model, table| counting(model, table) }
        [conditions.inject(records.joins(joins), :where), tables.first]
      end

      def counting(model, table)
        rows = @source.rows(model)
        return if rows.values.compact_blank.empty?

        key = [model.primary_key, @source.recommender.tenancy.column].find { model.columns_hash.key?(_1) }
        raise OptionError, "#{model.table_name} has a default scope, and so needs a primary key" unless key

        table[key].in(rows.select(key).arel)
      end

      def column(model, name)
        if model.encrypted_attributes&.include?(name.to_sym)
          raise OptionError, "#{model.table_name}.#{name} is encrypted, so the database cannot read it out as content"
        end
        return name if model.columns_hash.key?(name)

        raise OptionError, "#{model.table_name} has no column #{name.inspect}.#{Check.hint(name, model.column_names)}"
      end
    end
  end
end
