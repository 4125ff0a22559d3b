# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Finds records by their key, or by words of the label that the pages show. The database puts the
    # likeliest records first, and their labels decide.
    class Search
      # A search checks the labels of this many records, unless it is thorough.
      REACH = 2000

      def initialize(explorer, entity, query, thorough: false)
        @explorer = explorer
        @entity = entity
        @query = query
        @thorough = thorough
        @words = Words.new(query)
        @own = explorer.records(entity)
      end

      # A record whose key is the query comes first. The others follow, best match first.
      def records
        @records ||= begin
          ranked = (likely | numbered).filter_map do |record|
            rank = @words.rank(Label.of(record))
            [[*rank, @entity.key_of(record)], record] if rank
          end
          [@explorer.find(@entity, @query)].compact | ranked.sort_by(&:first).map(&:last)
        end
      end

      def thorough? = @thorough

      # Whether every record that could match was checked.
      def complete? = thorough? || likely.size <= REACH

      private

      def model = @entity.model

      def likely
        return [] if columns.empty?

        @likely ||= (thorough? ? likeliest_first : likeliest_first.limit(REACH + 1)).to_a
      end

      def likeliest_first
        adapter = Database.adapter_of(model)
        text = adapter.searchable(columns.map { |name| model.arel_table[name] })
        ordered = @own.order(@words.nearness(text).desc)
        return ordered.order(@entity.attribute) unless Label.in_columns?(model)

        # Databases do not agree on accents and case, so any text that may have those goes on to be checked.
        possible = @words.all_in(text).or(adapter.beyond_ascii(text))
        ordered.where(possible).order(text_length(text), @entity.attribute)
      end

      def text_length(text) = Arel::Nodes::NamedFunction.new("LENGTH", [text])

      # A label of the app's own making may draw on any short column.
      def columns
        return Label::NAMES & model.column_names if Label.in_columns?(model)

        short = model.columns.select { |column| %i[string citext].include?(column.type) }
        short.map(&:name) | (Label::NAMES & model.column_names) | [@entity.key]
      end

      # A record with no name goes by its class and its id.
      def numbered
        name, id = @query.split(" ", 2)
        named = [model, *model.descendants].any? { |kind| name&.casecmp?(kind.name.to_s) }
        named && id && model.primary_key ? @own.where(model.primary_key => id).to_a : []
      end
    end
  end
end
