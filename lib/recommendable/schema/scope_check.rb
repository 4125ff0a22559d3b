# frozen_string_literal: true

module Recommendable
  class Schema
    # Refuses a +scope:+ whose conditions are meant for another table than the ratings', and says how
    # to write it.
    class ScopeCheck
      def initialize(chain, links, ratings)
        @users = chain.users.model
        @joined = chain.before_items(links).map(&:model)
        @models = [*links.map(&:model), @users]
        @ratings = ratings
      end

      def check(scope)
        Internals.attributes_in(scope).each do |attribute|
          table = attribute.relation.name
          name = attribute.name.to_s
          if table == @ratings.table_name
            refuse_column(name) unless @ratings.columns_hash.key?(name)
          elsif out_of_reach?(table, scope)
            raise OptionError, "scope: is on #{@ratings.table_name}, without #{table}.#{advice(@users, name)}"
          end
        end
      end

      private

      # The users' own table is never joined to the ratings, unless the scope does that.
      def out_of_reach?(table, scope)
        return false unless scope.values.except(:where, :order, :references).empty?

        table == @users.table_name && @models.one? { |model| model.table_name == table }
      end

      def refuse_column(name)
        holder = @models.find { |model| model.columns_hash.key?(name) }
        hint = holder ? advice(holder, name) : Wording.suggestion(name, @ratings.column_names)
        raise OptionError, "scope: is on #{@ratings.table_name}, which has no column #{name.inspect}.#{hint}"
      end

      def advice(model, name)
        join = "joins(:#{model.model_name.element})." unless @joined.include?(model)
        " Write #{join}where(#{model.table_name}: { #{name}: ... })"
      end
    end
  end
end
