# frozen_string_literal: true

require "securerandom"

module Recommendable
  class Source
    # The statement that reads one user's ratings. Writing it takes longer than running it, so it has a blank for the
    # user, and can be kept.
    class History
      BLANK = "user_#{SecureRandom.hex(8)}".freeze

      def initialize(query, duplicates)
        rows, fields = query.history(Arel.sql(BLANK))
        @model = rows.klass
        @sql = @model.with_connection { Adapters.for(_1).packed_sql(rows, fields) }
        @shape = [!query.columns.score.nil?, fields.size > query.columns.fields.size, duplicates]
      end

      def of(user)
        packed = Adapters.uncached(@model) do |connection|
          Adapters.for(connection).read_packed(@sql.sub(BLANK) { connection.quote(user) })
        end
        Native::History.of_batch(*packed, *@shape)
      end
    end
  end
end
