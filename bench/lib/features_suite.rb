# frozen_string_literal: true

# Each feature through the job and the models, on two sizes: its recompute, and a median record's read.
class FeaturesSuite
  include Harness

  FEATURES = [
    "stars", "signal", "likes", "comparisons", "rankings", "content blend", "svd", "prototypes", "vectors", "clusters",
    "4 shards in turn", "live", "similarity_to", "friends of 100", "friends of 5000"
  ].freeze

  def run(arguments)
    shapes = (arguments & SHAPES).then { _1.empty? ? %w[1m 10m] : _1 }
    (arguments & DATABASES.keys).then { _1.empty? ? %w[postgresql] : _1 }.each do |database|
      table "Features in #{database}", "feature", *shapes.flat_map { ["#{_1}: recompute", "read"] }
      (arguments & FEATURES).then { _1.empty? ? FEATURES : _1 }.each do |feature|
        row feature, *shapes.flat_map { cells(feature, database, _1) }
      end
    end
  end

  private

  def cells(feature, database, shape)
    load_database(database, shape)
    figures = ours(:feature, feature)
    [figures[:build]&.then { cost(_1) }, time(figures[:read])]
  end
end
