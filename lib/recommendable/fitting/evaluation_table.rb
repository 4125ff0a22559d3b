# frozen_string_literal: true

module Recommendable
  module Fitting
    # An evaluation's figures as a table that needs no background to read.
    class EvaluationTable
      # A smaller lead is taken for a tie.
      CLEAR_LEAD = 1.05

      Row = Struct.new(:label, :style, :meaning)

      ROWS = {
        ndcg: Row.new("nDCG", :decimal, "held-out items near the top of the list; 1 is perfect"),
        recall: Row.new("Recall", :percent, "of held-out items were recommended"),
        precision: Row.new("Precision", :percent, "of recommendations were held-out items"),
        hit_rate: Row.new("Hit rate", :percent, "of users got at least one"),
        coverage: Row.new("Coverage", :percent, "of all items were recommended to someone"),
        rmse: Row.new("RMSE", :decimal, "error of predicted ratings, large misses counting more"),
        mae: Row.new("MAE", :decimal, "average error of predicted ratings")
      }.freeze

      HELD_OUT = {
        "time" => "the latest ratings, which",
        "last" => "each one's last rating, which",
        "last_visit" => "each one's last visit, which"
      }.freeze

      def initialize(figures)
        @figures = figures
      end

      def heading
        held_out = HELD_OUT.fetch(@figures.split.to_s, "ratings that")
        "The top #{@figures.k} for #{@figures.users} users, against #{held_out} the model was not shown"
      end

      # Returns { heading => figures }, with the model's own first.
      def columns
        rivals = {
          "from all users" => @figures.all_users,
          "most popular" => @figures.baseline,
          "trending" => @figures.trending,
          "similar items" => @figures.similar_items
        }.compact
        own = @figures.algorithm.to_s.delete_suffix("_of_friends")
        own = "your #{own}" if rivals.key?(own)
        { own => @figures, **rivals }
      end

      def rows = ROWS.select { |name, _| @figures[name] }

      def show(figure, style)
        return "-" unless figure

        style == :percent ? format("%.1f%%", figure * 100) : format("%.4f", figure)
      end

      def verdict
        return unless @figures.baseline
        return standing unless @figures.rmse

        "#{standing} For RMSE and MAE lower is better, and the baseline always guesses the average."
      end

      # How the recommendations compare with lists that need no model.
      def standing
        popular = "#{comparison(@figures.baseline)} showing everyone the most popular items"
        trending = ", and #{comparison(@figures.trending)} the trending ones" if @figures.trending
        "The recommendations do #{popular}#{trending}."
      end

      def beats?(other) = @figures.ndcg > CLEAR_LEAD * other.ndcg

      def to_s
        lines = rows.map do |name, row|
          cells = columns.values.map { |figures| show(figures[name], row.style) }
          line(row.label, cells, row.meaning)
        end
        table = [line("", columns.keys), *lines].join("\n")
        [heading, table, *verdict].join("\n\n")
      end

      private

      def comparison(other)
        return "better than" if beats?(other)

        other.ndcg > CLEAR_LEAD * @figures.ndcg ? "worse than" : "about as well as"
      end

      def line(label, cells, meaning = nil)
        padded = cells.map { |cell| cell.rjust(15) }
        "#{label.ljust(9)}#{padded.join}   #{meaning}".rstrip
      end
    end
  end
end
