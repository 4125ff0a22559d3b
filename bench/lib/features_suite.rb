# frozen_string_literal: true

# Each feature through the job and the models, on two sizes: its recompute, and a median record's read.
class FeaturesSuite
  include Harness

  FEATURES = [
    "stars", "signal", "likes", "comparisons", "rankings", "content blend", "svd", "prototypes", "vectors", "clusters",
    "4 shards in turn", "live", "similarity_to", "friends of 100", "friends of 5000"
  ].freeze
  GROUPED_BY_USER = %w[signal rankings].freeze

  def run(arguments)
    shapes = (arguments & SHAPES).then { _1.empty? ? %w[1m 10m] : _1 }
    (arguments & DATABASES.keys).then { _1.empty? ? %w[postgresql] : _1 }.each do |database|
      table "Features in #{database}", "feature", *shapes.flat_map { ["#{_1}: recompute", "read"] }, "target"
      (arguments & FEATURES).then { _1.empty? ? FEATURES : _1 }.each do |feature|
        compare(feature, database, shapes)
      end
    end
  end

  private

  def compare(feature, database, shapes)
    runs = shapes.map do |shape|
      load_database(database, shape)
      ours(:feature, feature)
    end
    cells = runs.flat_map { |run| [run[:build] && cost(run[:build]), time(run[:read])] }
    row feature, *cells, (growth(feature, *runs) if shapes == %w[1m 10m] && GROUPED_BY_USER.include?(feature))
  end

  def growth(feature, small, large)
    ratio = large.dig(:build, :seconds) / small.dig(:build, :seconds)
    "#{times(ratio)}, #{target("#{feature}, on ten times the rows", ratio, most: 12)}"
  end
end
