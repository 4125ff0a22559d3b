# frozen_string_literal: true

module Recommendable
  # An evaluation as a table that needs no background to read.
  class Scorecard
    ROWS = {
      ndcg: ["nDCG", "%.4f", "held-out items near the top of the list; 1 is perfect"],
      recall: ["Recall", :percent, "of held-out items were recommended"],
      precision: ["Precision", :percent, "of recommendations were held-out items"],
      hit_rate: ["Hit rate", :percent, "of users got at least one"],
      coverage: ["Coverage", :percent, "of all items were recommended to someone"],
      rmse: ["RMSE", "%.4f", "error of predicted ratings, large misses counting more"],
      mae: ["MAE", "%.4f", "average error of predicted ratings"]
    }.freeze

    attr_reader :columns

    def initialize(result)
      @result = result
      @columns = {
        result.algorithm.to_s.delete_suffix("_of_friends") => result, "from all users" => result.all_users,
        "most popular" => result.baseline, "similar items" => result.similar_items
      }.compact
    end

    def heading = "The top #{@result.k} for #{@result.users} users, against ratings that the model was not shown"

    def rows = ROWS.select { |figure, _| @result[figure] }

    def show(figure, style)
      return "-" unless figure

      style == :percent ? format("%.1f%%", figure * 100) : format(style, figure)
    end

    def verdict
      baseline = @result.baseline or return
      ranking = @result.ndcg > baseline.ndcg ? "better than" : "no better than"
      errors = " For RMSE and MAE lower is better, and the baseline always guesses the average." if @result.rmse
      "The recommendations do #{ranking} showing everyone the most popular items.#{errors}"
    end

    def to_s
      lines = rows.map do |figure, (label, style, meaning)|
        line(label, columns.values.map { show(_1[figure], style) }, meaning)
      end
      [heading, [line("", columns.keys), *lines].join("\n"), *verdict].join("\n\n")
    end

    private

    def line(label, cells, meaning = nil) = "#{label.ljust(9)}#{cells.map { _1.rjust(15) }.join}   #{meaning}".rstrip
  end
end
