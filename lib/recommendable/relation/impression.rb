# frozen_string_literal: true

module Recommendable
  module Relation
    # Tells the app's subscribers which records a list has shown, and to whom.
    module Impression
      EVENT = "list.recommendable"

      class << self
        def wanted? = ActiveSupport::Notifications.notifier.listening?(EVENT) && !Preview.active?

        # The block loads a list, and returns its records and its ranking. Returns the records.
        def around(about, table, offset: 0)
          return yield.first unless about && wanted?

          ActiveSupport::Notifications.instrument(EVENT, { **about, offset: }) do |payload|
            records, ranking = yield
            payload[:keys] = table.keys_of(records)
            payload[:scores] = records.map { |record| ScoreReaders.scores(record)[table.score_name] }
            payload[:build] = ranking.build
            records
          end
        end
      end
    end
  end
end
