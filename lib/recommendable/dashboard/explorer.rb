# frozen_string_literal: true

module Recommendable
  module Dashboard
    # Looks up one tenant's users and items, and reads their lists just as the app would.
    class Explorer
      NAMES = %w[title name username].freeze
      ROWS = 20
      REASONS = 3

      def initialize(target)
        @target = target
        @schema = target.schema
        @source = target.source
      end

      def entities = @schema.entities.reverse

      def entity(side) = entities.find { |entity| entity.side.to_s == side } || entities.first

      def find(entity, key)
        return [] if entity.integer? && !key.match?(/\A-?\d+\z/)

        entity.load(own_records(entity), entity.keys_of([key]).compact).values
      end

      # Looks by key or by part of a name. With no words, it gives some to start from.
      def search(entity, words)
        records = own_records(entity).order(entity.key).limit(ROWS)
        return find(entity, words) | named(records, words) unless words.empty?

        leading = entity.side == :items ? leading_items(ROWS) : []
        leading.presence || records.to_a
      end

      def leading_items(count)
        builds?(:recommendations) ? read(:popular_items, @schema.item_model).first(count) : []
      end

      def neighbors(entity, record)
        builds?(entity.similar_part) ? read(entity.similar_part, record).first(ROWS) : []
      end

      # Returns the number of a user's ratings, and the highest of them as { item => score }.
      def history(user)
        key = @schema.users.key_of(user)
        ratings = Source::Reader.new(@source).of(@schema.users, [key]).to_lists(-Float::INFINITY)[key]
        [ratings.size, @schema.items.by_record(@source.records(@schema.item_model), ratings.first(ROWS).to_h)]
      end

      # Returns { item => the user's own items that did most for it }
      def recommendations(user)
        return {} unless builds?(:recommendations)

        read(:explain_recommendations, user, read(:recommended_items, user)).transform_values do |shares|
          shares.select { |_own, share| share.positive? }.keys.first(REASONS)
        end
      end

      private

      def builds?(part) = @target.definition.parts.include?(part)

      def named(records, words)
        model = records.klass
        name = NAMES.find { |column| %i[string text citext].include?(model.columns_hash[column]&.type) }
        return [] unless name

        pattern = "%#{model.sanitize_sql_like(words, "!")}%"
        records.where(model.arel_table[name].matches(pattern, "!")).to_a
      end

      # Of a table that all tenants share, only the records that are in this one's ratings.
      def own_records(entity)
        records = @source.records(entity.model)
        return records if @target.tenancy.column.nil? || @target.tenancy.divides?(entity.model)

        rated = @source.signals.map do |rows|
          pointer, key = entity.comparable(entity.side == :users ? rows.user : rows.item)
          key.in(rows.relation.select(pointer).arel)
        end
        records.where(rated.inject(:or))
      end

      def read(operation, *arguments)
        Reads.call(@target.definition, operation, *arguments, tenant: @target.store.tenant)
      end
    end
  end
end
