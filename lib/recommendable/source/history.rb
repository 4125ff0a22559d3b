# frozen_string_literal: true

require "securerandom"

module Recommendable
  class Source
    # The statements that read users' ratings. Writing those for one user takes longer than running them, so
    # they are written once, around a blank for the user.
    class History
      BLANK = "user_#{SecureRandom.hex(8)}".freeze

      # +dismissals+ are the rows that say "not interested".
      def initialize(schema, signals, dismissals, duplicates)
        @schema = schema
        @signals = signals
        @dismissals = dismissals
        @shape = { **signals.first.history_shape, duplicates: }

        @long = signals.map { |rows| LongHistory.new(rows) }
        reads = @long.map { |long| long.unless_long(Arel.sql(BLANK)) }
        relation, _expressions = reads.first
        @model = relation.klass
        @templates = statements(reads).map { |statement| statement.split(BLANK, -1) }
      end

      # Scores that a model was not fitted on count +as_likes+.
      def of(user, as_likes:, dismissals: true)
        packed, count = join(batches_of(user))
        dismissed = dismissals ? dismissed([user]) : [[]]
        Native::History.of_batch(user, packed, count, { **@shape, as_likes:, now:, dismissed: dismissed.first })
      end

      # The same for many users, in their order.
      def of_all(users, as_likes:)
        histories = []
        Database::Batches.halving(users) do |some|
          packed, count = join(read { statements(@signals.map { |rows| rows.histories(some.compact) }) })
          options = { **@shape, as_likes:, now:, dismissed: dismissed(some) }
          histories.concat(Native::History.all_of_batch(some, packed, count, options))
        end
        histories
      end

      private

      def statements(reads)
        adapter = Database.adapter_of(@model)
        reads.map { |relation, expressions| adapter.packed_sql(relation, expressions) }
      end

      # A signal that gives no rows may have too many.
      def batches_of(user)
        batches = read { |connection| @templates.map { |parts| parts.join(connection.quote(user)) } }
        return batches if batches.none? { |_packed, rows| rows.zero? }

        reads = @long.flat_map { |long| long.if_long(Arel::Nodes::Quoted.new(user)) }
        reads.empty? ? batches : batches + read { statements(reads) }
      end

      # The block gives the statements. Returns the rows of each as a string, and their number.
      def read
        Database.uncached(@model) do |connection|
          Database.adapter_for(connection).read_packed(yield(connection))
        end
      end

      def join(batches) = [batches.map(&:first).reject(&:empty?).join(","), batches.sum(&:last)]

      # The keys of each user's dismissed items.
      def dismissed(users)
        pairs = @dismissals.flat_map { |rows| rows.of_users(users.compact).pluck(rows.user.node, rows.item.node) }
        by_user = pairs.group_by { |user, _item| user.to_s }
        users.map { |user| @schema.items.keys_of(by_user.fetch(user.to_s, []).map(&:last)) }
      end

      # A database's times are read as if they were UTC.
      def now
        now = Time.now
        ActiveRecord.default_timezone == :local ? now.to_f + now.utc_offset : now.to_f
      end
    end
  end
end
