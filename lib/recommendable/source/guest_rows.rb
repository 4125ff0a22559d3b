# frozen_string_literal: true

module Recommendable
  class Source
    # The rows of an association that have no user, but a value in the column that +guests:+ names. Each value
    # stands for a user, under a key that says so.
    class GuestRows < Rows
      def initialize(chain, tenancy, tenant)
        super
        @member = columns.user
        @guest = columns.guest
        # The same token means the same guest in any table, but the same id does not.
        name = @guest.name.to_s == "id" ? @guest.relation.name : @guest.name
        @prefix = "#{Definition::GUEST}#{name} "
        key = Database.adapter_of(model).prefixed(@prefix, @guest)
        columns.user = Database::Expression.new(key, :text)
      end

      def users_in(keys)
        own = keys.grep(String).select { |key| key.start_with?(@prefix) }
        @guest.in(own.map { |key| key.delete_prefix(@prefix) })
      end

      def user_ranges = [@guest, own_table(@links.find { |link| link.table == @guest.relation })]

      def guests? = true

      private

      def whose = @member.node.eq(nil).and(named_guest)

      def rated_by_tenant
        return if !@tenancy.divides?(@chain.users.model) || @tenancy.divides?(@chain.items.model)

        raise OptionError,
              "guests: needs #{@tenancy.column} on the ratings or the items, since a guest has no user"
      end
    end
  end
end
