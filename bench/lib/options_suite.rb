# frozen_string_literal: true

# What other metrics, continuous scores, one thread and narrower vectors cost, beside cosine.
class OptionsSuite
  include Harness

  def run(shapes)
    (shapes.empty? ? %w[20m] : shapes).each do |shape|
      table "Options on #{shape}", "variant", "time", "against cosine", "target"
      seconds = ours(:options, ratings_file(shape))
      seconds.each do |variant, taken|
        row variant, time(taken), times(taken / seconds[:cosine]), judge(variant, taken / seconds[:cosine])
      end
    end
  end

  private

  def judge(variant, ratio)
    return target("#{THREADS} threads against 1", ratio, least: 1.7) if variant.match?(/thread/)
    return if variant.match?(/\Acosine(\z|, (avx|neon|portable))/)

    target("#{variant}, of cosine", ratio, most: { pearson: 1.1, weighted_pearson: 1.6 }.fetch(variant, 4))
  end
end
