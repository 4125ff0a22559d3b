# frozen_string_literal: true

module Recommendable
  module Dashboard
    # One tenant's users and items, and their lists, read just as the app would read them.
    class Explorer
      def initialize(target)
        @target = target
        @schema = target.schema
        @source = target.source
      end

      def entities = @schema.entities.reverse

      def entity(side) = entities.find { |entity| entity.side.to_s == side } || entities.first

      # The tenant's users or items. Where all tenants share their table, those are the ones in its ratings.
      def records(entity)
        records = @source.records(entity.model)
        return records unless @target.tenancy.shared?(entity)

        rated = rows.map do |own|
          pointer, key = entity.comparable(entity.side == :users ? own.user : own.item)
          key.in(existing(own.relation, own).select(pointer).arel)
        end
        records.where(rated.inject(:or))
      end

      # Returns the record whose key the pages show as +text+, if the tenant has one.
      def find(entity, text)
        entity.load(records(entity), [entity.stored_key(text)].compact).values.first
      rescue ArgumentError
        # The app's own type for its keys has refused the text.
        nil
      end

      # Returns { record => similarity }
      def neighbors(entity, record)
        read(entity.similar_part, entity.similar_part, record).first(Pager::ROWS).index_with(&:similar_score)
      end

      # Returns { item => score } for :popular_items or :trending_items.
      def for_everyone(list, count)
        items = read(:recommendations, list, @schema.item_model, fallback: false).first(count)
        items.index_with(&:recommendation_score)
      end

      # Returns { item => its Reason }
      def recommendations(user)
        items = read(:recommendations, :recommended_items, user).to_a
        return {} if items.empty?

        Reasons.new(@target.definition, :explain_recommendations, @target.store.tenant).of(user, items)
      end

      # The rows of some associations as they stand, before any rule turns them into ratings.
      def rows(chains = @schema.chains)
        chains.map { |chain| Source::Rows.new(chain, @target.tenancy, @target.tenant) }
      end

      # Narrows a +relation+ of some +rows+ to those whose user and item the tenant has.
      def existing(relation, rows) = @schema.joinable? ? @source.without_orphans(relation, rows) : relation

      # Returns the rows of a relation, each as the key of its +item+ and then some +figures+.
      def pluck(relation, item, *figures)
        query = relation.select(item.readable, *figures).arel
        found = relation.klass.with_connection { |connection| connection.select_rows(query) }
        found.map { |key, *rest| [@schema.items.stored_key(key.to_s), *rest] }
      end

      # Returns { key => item } for those that exist.
      def items(keys) = @schema.items.load(@source.records(@schema.item_model), keys.compact)

      private

      def read(part, operation, subject, **options)
        return [] if @target.definition.parts.exclude?(part)

        Reads.call(@target.definition, operation, subject, tenant: @target.store.tenant, **options)
      end
    end
  end
end
