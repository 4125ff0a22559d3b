# frozen_string_literal: true

require "recommendable"

# Predicted ratings with default options, beside Surprise's SVD with settings that were chosen for each set.
class OpinionsSuite
  include Harness

  SETS = {
    "ml-latest-small" => "ratings.csv", "book-crossing" => "ratings.csv.gz", "jester" => "ratings.csv.gz"
  }.freeze

  def run(names)
    table "RMSE on a random fifth", "data", "ours", "Surprise's SVD", "its rate, regularization and epochs", "target"
    (names.empty? ? [*SETS.keys, "1m"] : names).each do |name|
      paths = write_parts("opinions", *folds(opinions(name)).first)
      train, test = paths.map { |path| Recommendable::Dataset.read(path) }
      own = Recommendable.evaluate(train:, test:, algorithm: :popular, max_users: 1_000_000).rmse
      other = peer(:tuned_svd, *paths)
      row name, *rounded(own, other[:rmse]), other[:settings].join(", "),
          target("RMSE, #{name}", own, most: other[:rmse], unit: "")
    end
  end

  private

  # Book-Crossing has 0 for a book that was not rated.
  def opinions(name)
    return CSV.read(ratings_file(name)) unless SETS.key?(name)

    all = rows(public_data("#{name}/#{SETS[name]}"))
    name == "book-crossing" ? all.reject { |_user, _book, score| score.to_f.zero? } : all
  end
end
