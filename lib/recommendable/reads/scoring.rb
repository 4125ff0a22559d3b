# frozen_string_literal: true

module Recommendable
  module Reads
    # Has one build's model score the items. Each method gives Native::ScoredItems, unless it says otherwise.
    class Scoring
      attr_reader :schema

      delegate :model, :build, :lists, to: :@served
      delegate :popular, :trending, to: :model

      def initialize(target, served)
        @target = target
        @schema = target.schema
        @served = served
      end

      def by_friends? = @target.settings.friends_of_friends?

      def user(user) = score(history(user), user: key(user))

      def visit(keys, in_order: false) = score(Native::History.of_items(keys, in_order), keys:)

      def repeats(user) = model.repeats(history(user))

      # Gives Native::ScoredUsers.
      def users(users)
        histories = @target.source.history.of_all(users.map { |user| key(user) }, as_likes:)
        model.scores_for_all(histories, &lists)
      end

      # Gives a Native::History.
      def history(user) = @target.source.history.of(key(user), as_likes:)

      def friends(**whose) = @target.definition.explaining { Source::Friends.new(@target.source, **whose) }

      private

      def key(user) = schema.users.key_of(user)

      def as_likes = @target.fingerprint.other_scores?(build)

      def score(history, **whose_friends)
        by_friends? ? model.counted(history, *friends(**whose_friends).counts) : model.scores(history, &lists)
      end
    end
  end
end
