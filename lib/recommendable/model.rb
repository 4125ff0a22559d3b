# frozen_string_literal: true

module Recommendable
  # Recommendations and predicted ratings for the users of a Dataset.
  class Model
    RULES = { **Options::SIMILARITY, **Options::MODEL, **Options::RATINGS.slice(:feedback, :range), **Options::OUTPUT }.freeze
    REQUEST = {
      limit: Options::OUTPUT[:limit], among: { "ids" => Enumerable, "nil" => nil }, exclude: { "ids" => Enumerable },
      include_seen: [true, false], fallback: [true, false]
    }.freeze

    # The predictor is fitted on first use, unless +build:+ names it.
    def initialize(dataset, options)
      Check.all(options, RULES)
      @dataset = dataset.native
      @settings = Options.settings({ **dataset.scoring, **options }, scored: true)
      @limit = options.fetch(:limit, Options::LIMIT)
      parts = Parts.of(options, @settings)
      ranker if parts.include?(:recommendations)
      predictor if options.key?(:build) && parts.include?(:predictions)
    end

    # Returns [[id, score], ...], best first. An unknown user gets popular items.
    def recommend(user_id, **request) = rank(ranker.scores(history(user_id)), request)

    # The same, for a cart or a visit.
    def recommend_for(item_ids, **request) = rank(ranker.scores(Native::History.of_items(ids(item_ids))), request)

    def popular_items(**request) = rank(ranker.popular, request)

    # Returns { own item's id => its share of the score }, largest first.
    def explain(user_id, item_id) = ranker.explain(history(user_id), item_id).transpose.to_h

    def predict(user_id, item_id) = predict_all(user_id, [item_id]).first

    def predict_all(user_id, item_ids) = predictor.predict(history(user_id), ids(item_ids))

    def inspect = "#<#{self.class} algorithm: #{@settings[:algorithm].inspect}>"

    private

    def ranker = @ranker ||= Fitter.open(@dataset, @settings, &:ranker)

    def predictor
      Parts.require_opinions(@settings)
      @predictor ||= Fitter.open(@dataset, @settings, &:predictor)
    end

    def history(user_id) = Native::History.of_user(@dataset, user_id)

    def ids(ids) = Check.one(:item_ids, ids, { "an Enumerable" => Enumerable }).to_a

    def rank(scores, request)
      Check.all(request, REQUEST)
      ids = request.slice(:among, :exclude).compact.transform_values(&:to_a)
      scores.rank({ **Options::REQUEST, limit: @limit, **request, **ids }).transpose
    ensure
      scores.release
    end
  end
end
