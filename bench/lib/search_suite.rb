# frozen_string_literal: true

# Similar users by a partitioned search, beside the exact one, with the share of the true best ten that it finds.
class SearchSuite
  include Harness

  SETS = { "gowalla" => "train.csv.gz", "book-crossing" => "ratings.csv.gz", "jester" => "ratings.csv.gz" }.freeze

  def run(names)
    table "Similar users", "data", "exact", "partitioned", "lead", "search that ran", "recall: reported, true", "target"
    (names.empty? ? [*SETS.keys, "20m", "netflix"] : names).each do |name|
      found = ours(:search, SETS[name] ? public_data("#{name}/#{SETS[name]}") : ratings_file(name))
      lead = found[:exact][:seconds] / found[:partitioned][:seconds]
      row name, *found.values_at(:exact, :partitioned).map { cost(_1) }, times(lead), found[:search],
          rounded(found[:reported], found[:recall]).join(", "), (targets(lead, found[:recall]) if name == "netflix")
    end
  end

  private

  def targets(lead, recall)
    "#{target("partitioned search, netflix", lead, least: 10)}; #{target("its recall", recall, least: 0.9, unit: "")}"
  end
end
