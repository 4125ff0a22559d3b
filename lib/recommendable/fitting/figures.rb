# frozen_string_literal: true

module Recommendable
  module Fitting
    # How well a model did, with the figures of the popularity +baseline+ and of the +similar_items+ lists,
    # and where ratings have times, of the +trending+ items.
    # One that is built from prototypes also has those that it would get from +all_users+.
    Figures = Struct.new(
      :ndcg, :recall, :precision, :hit_rate, :coverage, :rmse, :mae, :users, :k, :algorithm, :split,
      :baseline, :trending, :similar_items, :all_users,
      keyword_init: true
    ) do
      def self.load(figures)
        new(**figures.transform_values { |figure| figure.is_a?(Hash) ? load(figure) : figure })
      end

      def dump = to_h.compact.transform_values { |figure| figure.is_a?(Figures) ? figure.dump : figure }

      def to_s = EvaluationTable.new(self).to_s
      alias_method :inspect, :to_s
    end
  end
end
