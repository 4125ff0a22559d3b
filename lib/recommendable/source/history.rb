# frozen_string_literal: true

require "securerandom"

module Recommendable
  class Source
    # The statements that read one user's ratings. Writing them takes longer than running them, so they have a blank
    # for the user, and can be kept.
    class History
      BLANK = "user_#{SecureRandom.hex(8)}".freeze

      def initialize(queries, duplicates)
        reads = queries.map { _1.history(Arel.sql(BLANK)) }
        @model = reads.first.first.klass
        @statements = reads.map { Adapters.of(@model).packed_sql(*_1) }
        @shape = { scored: queries.first.scored?, timed: reads.first.last.size > queries.first.fields.size, duplicates: }
      end

      # Scores that a model was not fitted on count +as_likes+.
      def of(user, as_likes:)
        batches = Adapters.uncached(@model) do |connection|
          Adapters.for(connection).read_packed(@statements.map { _1.sub(BLANK) { connection.quote(user) } })
        end
        packed = batches.map(&:first).reject(&:empty?).join(",")
        Native::History.of_batch(user, packed, batches.sum(&:last), { **@shape, as_likes: })
      end
    end
  end
end
