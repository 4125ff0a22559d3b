# frozen_string_literal: true

require "securerandom"

module Recommendable
  class Source
    # The statements that read users' ratings. Writing those for one user takes longer than running them, so
    # they are written once, around a blank for the user.
    class History
      BLANK = "user_#{SecureRandom.hex(8)}".freeze

      # +dismissals+ are the rows that say "not interested".
      def initialize(signals, dismissals, duplicates)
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
        literal = user && @signals.first.user.literal(user)
        packed, count = join(batches_of(literal))
        dismissed = dismissals ? dismissed([user]).first : []
        Native::History.of_batch(user, packed, count, { **@shape, as_likes:, now:, dismissed: })
      end

      # The same for many users, in their order. One with a long history is read alone, as at any other time.
      def of_all(users, as_likes:)
        long = @long.flat_map { |signal| signal.among(users) }.uniq
        histories = long.index_with { |user| of(user, as_likes:) }
        Database::Batches.halving(users - long) { |some| histories.merge!(together(some, as_likes:)) }
        histories.values_at(*users)
      end

      private

      def together(users, as_likes:)
        packed, count = join(read { statements(@signals.map { |rows| rows.histories(users) }) })
        options = { **@shape, as_likes:, now:, dismissed: dismissed(users) }
        users.zip(Native::History.all_of_batch(users, packed, count, options)).to_h
      end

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
        pairs = @dismissals.flat_map { |rows| rows.keys(rows.of_users(users), %i[users items]) }
        by_user = pairs.group_by(&:first)
        users.map { |user| by_user.fetch(user, []).map(&:last) }
      end

      # A database's times are read as if they were UTC.
      def now
        now = Time.now
        ActiveRecord.default_timezone == :local ? now.to_f + now.utc_offset : now.to_f
      end
    end
  end
end
