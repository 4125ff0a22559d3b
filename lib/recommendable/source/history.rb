# frozen_string_literal: true

require "securerandom"

module Recommendable
  class Source
    # The statements that read one user's ratings. Writing them takes longer than running them, so they are
    # written once, around a blank for the user.
    class History
      BLANK = "user_#{SecureRandom.hex(8)}".freeze

      def initialize(signals, duplicates)
        reads = signals.map { |rows| rows.history(Arel.sql(BLANK)) }
        relation, _expressions = reads.first
        @model = relation.klass

        adapter = Database.adapter_of(@model)
        @templates = reads.map { |read| adapter.packed_sql(*read).split(BLANK, -1) }
        @shape = { **signals.first.history_shape, duplicates: }
      end

      # Scores that a model was not fitted on count +as_likes+.
      def of(user, as_likes:)
        batches = Database.uncached(@model) do |connection|
          statements = @templates.map { |parts| parts.join(connection.quote(user)) }
          Database.adapter_for(connection).read_packed(statements)
        end
        packed = batches.map(&:first).reject(&:empty?).join(",")
        Native::History.of_batch(user, packed, batches.sum(&:last), { **@shape, as_likes:, now: })
      end

      private

      # A database's times are read as if they were UTC.
      def now
        now = Time.now
        ActiveRecord.default_timezone == :local ? now.to_f + now.utc_offset : now.to_f
      end
    end
  end
end
