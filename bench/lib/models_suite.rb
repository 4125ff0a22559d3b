# frozen_string_literal: true

# The time and memory of a fit from ratings in memory, beside implicit and Surprise.
class ModelsSuite
  include Harness

  def run(names)
    table "Fitting, #{THREADS} threads", "model", "ours", "peer", "lead", "target", "quality: ours, peer's"
    %w[ratings als ridge].select { names.empty? || names.include?(_1) }.each { send(_1) }
  end

  private

  def ratings
    paths = write_parts("fold", *folds(rows(public_data("ml-latest-small/ratings.csv"))).first)
    compare "ratings, ml-latest-small; Surprise's SVD; RMSE", 5,
            ours(:fit, "ratings", *paths), peer(:fit, "ratings", *paths, THREADS)
  end

  def als
    paths = split("20m")
    compare "ALS, 64 factors, 5 sweeps, 20m; implicit; nDCG@10", 3,
            ours(:fit, "als", *paths), peer(:fit, "als", *paths, THREADS)
  end

  def ridge
    compare "ridge, netflix; implicit's item kNN", 3, ours(:fit, "ridge", ratings_file("netflix")),
            peer_neighbors("implicit", "netflix")
  end

  # The lines are in random order already. Every hundredth user's are held out one time in five.
  def split(shape)
    paths = %w[train test].map { "#{WORK}/#{shape}-#{_1}.csv" }
    files = paths.map { File.open(_1, "w") }
    File.foreach(ratings_file(shape)).with_index do |line, number|
      files[(number % 5).zero? && (line.to_i % 100).zero? ? 1 : 0] << line
    end
    files.each(&:close)
    paths
  end

  def compare(name, least, own, other)
    lead = other[:seconds] / own[:seconds]
    quality = [own, other].filter_map { _1[:quality]&.round(4) }.join(", ")
    row name, cost(own), cost(other), times(lead), target(name[/[^;]+/], lead, least:), quality
  end
end
