# frozen_string_literal: true

require "recommendable"
require_relative "cold_start"
require_relative "neighbors_quality"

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
    %w[published cold_start wholesalers].each { send(_1) if names.empty? || names.include?(_1) }
    table "nDCG@10 beside implicit", "data", "hits", "ours", "most popular", "ALS", "BM25", "target"
    (names.empty? ? SETS.keys : names & SETS.keys).each { against_peers(_1) }
  end

  private

  def published
    table "Published splits", "data", "figure", "ours", "most popular", "target"
    gowalla = evaluate(*given_split("gowalla"), k: 20)
    %i[recall ndcg].each { row "gowalla", "#{_1}@20", *rounded(gowalla[_1], gowalla.baseline[_1]), "" }
    compare_published "epinions", evaluate(*given_split("epinions")), ndcg: 0.164
    friends = evaluate(*given_split("epinions"), algorithm: :friends_of_friends)
    row "epinions, friends of friends", "ndcg@10", *rounded(friends.ndcg, friends.baseline.ndcg), "published: 0.127"
    rmse
  end

  def wholesalers
    table "Neighbors of online-retail's best sellers", "options", "held-out buyers in common", "target"
    lines = rows(public_data("online-retail/lines.csv.gz")).select { |_, customer| customer }
    purchases = lines.map { |_, customer, code, count| [customer, code, count.to_i] }
    quality = NeighborsQuality.new(purchases, seed: SEED.to_i)
    unscored = quality.share(scored: false)
    row "no score", *rounded(unscored), ""
    { "quantities" => {}, "quantities, feedback: :implicit" => { feedback: :implicit } }.each do |name, options|
      share = quality.share(scored: true, **options)
      row name, *rounded(share), target("neighbors by #{name}, of no score", share / unscored, least: 0.98)
    end
  end

  # Both files have an id, a name and tags.
  def cold_start
    table "A tenth of the items unrated", "data", "chance", "precision among those", "in the usual ten",
          "their share of the ten", "nDCG of the others, without and with content", "target"
    { "ml-latest-small" => "movies.csv", "lastfm-2k" => "items.csv.gz" }.each do |name, items|
      found = hide_items(name, rows(public_data("#{name}/#{items}")))
      row name, *rounded(*found.values_at(:chance, :asked, :unasked, :places)),
          rounded(*found.values_at(:plain, :blended)).join(", "),
          target("nDCG kept with content, #{name}", found[:blended] / found[:plain], least: 0.98, unit: "")
    end
  end

  def hide_items(name, items)
    ratings = rows(public_data("#{name}/#{SETS[name].first}")).map { [_1[0], _1[1], _1[2].to_f] }
    text, tags = [1, 2].map { |column| items.to_h { _1.values_at(0, column) } }
    opinions = OPINIONS.include?(name)
    content = Recommendable::Content.new(tags:, **(opinions ? { text: } : {}))
    ColdStart.new(ratings, content, feedback: opinions ? :explicit : :implicit, seed: 1).figures
  end

  def compare_published(name, result, **targets)
    targets.each do |figure, least|
      row name, "#{figure}@#{result.k}", *rounded(result[figure], result.baseline[figure]),
          target("#{name}, #{figure}", result[figure], least:, unit: "")
    end
  end

  def rmse
    ratings = rows(public_data("ml-latest-small/ratings.csv"))
    results = folds(ratings).map { |parts| evaluate(*datasets(write_parts("fold", *parts))) }.to_a
    own, baseline = [results, results.map(&:baseline)].map { _1.sum(&:rmse) / 5 }
    row "ml-latest-small", "5-fold RMSE", *rounded(own, baseline), target("RMSE", own, most: 0.845, unit: "")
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
    # Jester's figure for all hits rewards guessing which jokes a user was shown, hated or not.
    judged = [name, hits] != %w[jester all]
    row name, hits, *rounded(result.ndcg, result.baseline.ndcg, *peers),
        (target("#{name}, #{hits} hits, against the better peer", result.ndcg, least: peers.max, unit: "") if judged)
  end

  def given_split(name) = datasets(SETS[name].map { public_data("#{name}/#{_1}") })

  def datasets(paths, **options) = paths.map { Recommendable::Dataset.read(_1, **options) }

  def evaluate(train, test, **options) = Recommendable.evaluate(train:, test:, max_users: 1_000_000, **options)
end
