# frozen_string_literal: true

# A truncated SVD and k-means, beside SciPy and scikit-learn, with their agreement.
class EmbeddingSuite
  include Harness

  def run(shapes)
    table "64 factors, and 20 clusters of the users", "data", "work", "ours", "peer", "lead", "agreement"
    (shapes.empty? ? %w[ml-latest-small 1m 10m] : shapes).each do |shape|
      path = SHAPES.include?(shape) ? ratings_file(shape) : write_parts(shape, rows(public_data("#{shape}/ratings.csv"))).first
      own = ours(:embedding, path, vectors = "#{WORK}/vectors.f32")
      compare(shape, own, peer(:embedding, path, vectors, THREADS))
    end
  end

  private

  def compare(shape, own, other)
    gap, their_gap = [own, other[:randomized]].map do |found|
      100 * found[:values].zip(other[:exact][:values]).map { (_1 / _2 - 1).abs }.max
    end
    line shape, "SVD; SciPy's svds", own[:svd], other[:exact], gap, target("singular values, #{shape}", gap, most: 1, unit: "%")
    line shape, "SVD; scikit-learn's randomized_svd, whose gap is", own[:svd], other[:randomized], their_gap
    excess = 100 * (own[:inertia] / other[:kmeans][:inertia] - 1)
    line shape, "k-means; scikit-learn", own[:kmeans], other[:kmeans], excess,
         target("inertia, #{shape}", excess.abs, most: 2, unit: "%")
  end

  def line(shape, work, own, other, *gap_and_verdict)
    row shape, work, time(own[:seconds]), time(other[:seconds]), times(other[:seconds] / own[:seconds]),
        format("%+.2f%% %s", *gap_and_verdict.values_at(0, 1))
  end
end
