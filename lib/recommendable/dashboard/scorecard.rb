# frozen_string_literal: true

module Recommendable
  module Dashboard
    # An evaluation's figures, as questions that an app's owner would ask.
    class Scorecard
      # +bars+ has a name, a figure and that figure as text, for each kind of list.
      Measure = Struct.new(:question, :name, :meaning, :bars)

      QUESTIONS = {
        ndcg: ["Do the right items come first?",
               "It is 1 if the items that users went on to rate top their lists, and 0 if no list has any."],
        recall: ["How much do the lists foresee?",
                 "This share of the items that users went on to rate was in their lists."],
        precision: ["How much of a list is right?",
                    "Users went on to rate this share of the items in their lists."],
        hit_rate: ["How many users does it help?",
                   "This share of users went on to rate at least one item in their list."],
        coverage: ["How much of the catalogue is shown?", "This share of all items was in somebody's list."],
        rmse: ["Do predicted ratings make big mistakes?",
               "This is their typical error, with large misses counting more. Lower is better."],
        mae: ["How far off is a predicted rating?", "This is the average error. Lower is better."]
      }.freeze

      RIVALS = {
        all_users: "Learned from all users", baseline: "The most popular items",
        trending: "The trending items", similar_items: "Similar items alone"
      }.freeze
      ERRORS = %i[rmse mae].freeze

      HIDDEN = {
        "time" => "the latest SHARE of the ratings", "random" => "a random SHARE of the ratings",
        "last" => "each user's last rating", "last_visit" => "each user's last visit"
      }.freeze

      # Coverage is left out for +shared_items+, since it would tell a tenant how many the others have.
      def initialize(figures, protocol, shared_items:)
        @figures = figures
        @protocol = protocol
        @table = Fitting::EvaluationTable.new(figures)
        @rows = shared_items ? @table.rows.except(:coverage) : @table.rows
      end

      def procedure
        hidden = HIDDEN.fetch(@protocol[:split]).sub("SHARE") { "#{(@protocol[:holdout] * 100).round}%" }
        likes = " Only the items that they liked counted." if @protocol[:relevant] == "liked"
        "The test hid #{hidden}, and then looked for the hidden items in the top #{@figures.k} " \
          "for #{Wording.count(@figures.users, "user")}.#{likes}"
      end

      def measures
        @rows.map do |name, row|
          question, meaning = QUESTIONS.fetch(name)
          bars = contestants(name).filter_map do |label, figures|
            [label, figures[name], @table.show(figures[name], row.style)] if figures&.[](name)
          end
          Measure.new(question, row.label, meaning, bars)
        end
      end

      private

      def contestants(name)
        rivals = RIVALS.to_h { |field, label| [label, @figures[field]] }
        return { "Your recommendations" => @figures, **rivals } if ERRORS.exclude?(name)

        average = { "Always guessing the average" => @figures.baseline }
        { "Your predictions" => @figures, **rivals.slice(RIVALS[:all_users]), **average }
      end
    end
  end
end
