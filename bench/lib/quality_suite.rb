# frozen_string_literal: true

require "recommendable"

# Default options on public data, beside the published figures and implicit's defaults.
class QualitySuite
  include Harness

  # Sets without a published split lose a random fifth. Last.fm's scores are play counts.
  SETS = {
    "gowalla" => %w[train.csv.gz test.csv.gz], "epinions" => %w[train.csv.gz test.csv.gz],
    "ml-latest-small" => %w[ratings.csv], "lastfm-2k" => %w[ratings.csv.gz],
    "book-crossing" => %w[ratings.csv.gz], "jester" => %w[ratings.csv.gz]
  }.freeze
  OPINIONS = %w[ml-latest-small book-crossing jester].freeze

  def run(names)
    published if names.empty?
    table "nDCG@10 beside implicit", "data", "hits", "ours", "most popular", "ALS", "BM25", "target"
    (names.empty? ? SETS.keys : names).each { against_peers(_1) }
  end

  private

  def published
    table "Published splits", "data", "figure", "ours", "most popular", "target"
    gowalla = given_split("gowalla")
    compare_published "gowalla", evaluate(*gowalla, k: 20), recall: 0.185, ndcg: 0.155
    tuned = Recommendable.tune(gowalla.first, k: 20).options
    compare_published "gowalla, tuned to #{tuned}", evaluate(*gowalla, k: 20, **tuned), recall: 0.190, ndcg: 0.160
    compare_published "epinions", evaluate(*given_split("epinions")), ndcg: 0.170
    rmse
  end

  def compare_published(name, result, **targets)
    targets.each do |figure, target|
      row name, "#{figure}@#{result.k}", *rounded(result[figure], result.baseline[figure]),
          verdict(target, result[figure] >= target)
    end
  end

  def rmse
    ratings = rows(public_data("ml-latest-small/ratings.csv"))
    results = folds(ratings).map { |parts| evaluate(*datasets(write_parts("fold", *parts))) }.to_a
    own, baseline = [results, results.map(&:baseline)].map { _1.sum(&:rmse) / 5 }
    row "ml-latest-small", "5-fold RMSE", *rounded(own, baseline), verdict(0.845, own <= 0.845)
  end

  def against_peers(name)
    parts = SETS.fetch(name).map { rows(public_data("#{name}/#{_1}")) }
    train, test = parts.one? ? folds(parts.first).first : parts
    compare name, "all", train, test
    return unless OPINIONS.include?(name)

    # The upper three eighths of the scale, as for 3.5 stars and more.
    low, high = train.map { _1[2].to_f }.minmax
    compare name, "liked", train, test.select { _1[2].to_f >= low + ((high - low) * 0.625) }
  end

  def compare(name, hits, *parts)
    paths = write_parts(name, *parts)
    result = evaluate(*datasets(paths, feedback: OPINIONS.include?(name) ? :explicit : :implicit))
    peers = peer(:ranking, *paths, THREADS).values_at(:als, :bm25)
    row name, hits, *rounded(result.ndcg, result.baseline.ndcg, *peers),
        verdict("ahead of both", result.ndcg > peers.max)
  end

  def given_split(name) = datasets(SETS[name].map { public_data("#{name}/#{_1}") })

  def datasets(paths, **options) = paths.map { Recommendable::Dataset.read(_1, **options) }

  def evaluate(train, test, **options) = Recommendable.evaluate(train:, test:, max_users: 1_000_000, **options)

  def rounded(*figures) = figures.map { format("%.4f", _1) }
end
