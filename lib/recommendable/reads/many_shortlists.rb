# frozen_string_literal: true

module Recommendable
  module Reads
    # A ranker for many users, whom the core scores side by side.
    class ManyShortlists
      def initialize(scoring, users, request, unrated:)
        @schema = scoring.schema
        shortlist = ->(scored) { Shortlist.new(scored, request, build: scoring.build, unrated:) }
        if scoring.by_friends?
          # The database counts friends, one user at a time.
          @shortlists = users.index_with { |user| shortlist.call(scoring.user(user)) }
        else
          @positions = users.each_with_index.to_h
          @together = shortlist.call(scoring.users(users))
        end
      end

      # Returns a Ranking for each user. One more key is ranked, since one of them may be the user.
      def best(users, count, among:)
        rankings = rank(users, count + 1, among)
        users.zip(rankings).map { |user, ranking| ranking.without(@schema.as_items(user)) }
      end

      def release = [@together, *@shortlists&.values].compact.each(&:release)

      private

      def rank(users, count, among)
        return @together.best_of_each(@positions.values_at(*users), count, among:) if @together

        users.map { |user| @shortlists.fetch(user).best(count, among:) }
      end
    end
  end
end
