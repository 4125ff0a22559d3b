# frozen_string_literal: true

module Recommendable
  # Recommendations and predicted ratings for the users of a Dataset.
  class Model
    IDS = { "ids" => Enumerable }.freeze
    USERS_AT_A_TIME = 5000

    # The predictor is fitted on first use, unless +build:+ names it.
    def initialize(dataset, settings)
      @dataset = dataset
      @settings = settings
      ranker if settings.parts.include?(:recommendations)
      predictor if settings.build && settings.parts.include?(:predictions)
    end

    # Returns [[id, score], ...], best first. An unknown user gets popular items.
    def recommend(user_id, **request) = rank(ranker.scores(history(user_id)), **request)

    # Returns { user_id => the same }, worked out on all threads.
    def recommend_all(user_ids, **options)
      request = request(**options).merge(Recommendable.config.to_native)
      ids(:user_ids, user_ids).each_slice(USERS_AT_A_TIME).with_object({}) do |users, lists|
        scored = ranker.scores_for_all(users.map { |user_id| history(user_id) })
        users.zip(scored.rank(request.merge(positions: users.each_index.to_a))) do |user_id, list|
          lists[user_id] = list.transpose
        end
      ensure
        scored&.release
      end
    end

    # The same as +recommend+, for a cart or a visit, whose last item is the newest.
    def recommend_for(item_ids, **request)
      visit = Native::History.of_items(ids(:item_ids, item_ids), true)
      rank(ranker.scores(visit), **request)
    end

    def popular_items(**request) = rank(ranker.popular, **request)

    def trending_items(**request) = rank(ranker.trending, **request)

    # The user's own items, the likeliest to be picked again first.
    def repeat_items(user_id, **request)
      Options.check(request, :request, :output, only: %i[among exclude limit])
      rank(ranker.repeats(history(user_id)), **request, fallback: false)
    end

    # Returns { own item's id => its share of the score }, largest first.
    def explain(user_id, item_id) = ranker.explain(history(user_id), item_id).transpose.to_h

    # What an item's score has beyond those shares, for being picked lately.
    def trend_share(user_id, item_id) = ranker.trend_share(history(user_id), item_id)

    # What the fit makes of time, and how that did on the newest ratings. It is nil without times.
    def time = @time ||= ranker.time

    def predict(user_id, item_id) = predict_all(user_id, [item_id]).first

    def predict_all(user_id, item_ids) = predictor.predict(history(user_id), ids(:item_ids, item_ids))

    # What has been fitted is saved, with the ratings, which hold the users' histories.
    def marshal_dump = [@dataset, @settings, @ranker, @predictor, @ranker && time]

    def marshal_load(saved)
      @dataset, @settings, @ranker, @predictor, @time = saved
    end

    def inspect = "#<#{self.class} algorithm: #{@settings.algorithm.inspect}>"

    private

    def ranker = @ranker ||= Fitting::Fitter.open(@dataset, @settings, &:ranker)

    def predictor
      @settings.require_opinions
      @predictor ||= Fitting::Fitter.open(@dataset, @settings, &:predictor)
    end

    def history(user_id) = Native::History.of_user(@dataset, user_id)

    def ids(name, ids) = Options::Rule.check(name, ids, IDS).to_a

    def rank(scored_items, **options)
      scored_items.rank(request(**options)).transpose
    ensure
      scored_items.release
    end

    def request(limit: @settings.limit, **options)
      Options.check({ limit: }, :output)
      request = Options.with_defaults(Options.check(options, :request), :request)
      among = request[:among] && ids(:among, request[:among])
      exclude = ids(:exclude, request[:exclude] || [])
      request.merge(limit:, among:, exclude:, rated_only: false)
    end
  end
end
