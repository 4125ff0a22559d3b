# frozen_string_literal: true

# A truncated SVD and k-means, beside SciPy and scikit-learn, with their agreement.
class EmbeddingSuite
  include Harness

  def run(shapes)
    table "64 factors, and 20 clusters of the users", "data", "work", "ours", "peer", "lead", "agreement"
    (shapes.empty? ? %w[ml-latest-small 1m 10m] : shapes).each do |shape|
      path = file(shape)
      own = ours(:embedding, path, vectors = "#{WORK}/vectors.f32")
      other = peer(:embedding, path, vectors, THREADS)
      svd(shape, own, other)
      kmeans(shape, own, other[:kmeans])
    end
  end

  private

  def file(name)
    SHAPES.include?(name) ? ratings_file(name) : write_parts(name, rows(public_data("#{name}/ratings.csv"))).first
  end

  def svd(shape, own, other)
    gap, their_gap = [own, other[:randomized]].map do |found|
      100 * found[:values].zip(other[:exact][:values]).map { (_1 / _2 - 1).abs }.max
    end
    verdict = target("singular values, #{shape}", gap, most: 1, unit: "%")
    row shape, "SVD; SciPy's svds", *race(own[:svd], other[:exact]), "#{gap.round(2)}%, #{verdict}"
    row shape, "SVD; scikit-learn's", *race(own[:svd], other[:randomized]), "theirs: #{their_gap.round(2)}%"
  end

  def kmeans(shape, own, other)
    excess = 100 * (own[:inertia] / other[:inertia] - 1)
    verdict = target("inertia, #{shape}", excess.abs, most: 2, unit: "%")
    row shape, "k-means; scikit-learn's", *race(own[:kmeans], other), "#{excess.round(2)}%, #{verdict}"
  end

  def race(own, other) = [time(own[:seconds]), time(other[:seconds]), times(other[:seconds] / own[:seconds])]
end
