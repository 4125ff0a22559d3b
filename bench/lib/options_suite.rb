# frozen_string_literal: true

# What other metrics, continuous scores, one thread and narrower vectors cost, beside cosine.
class OptionsSuite
  include Harness

  def run(shapes)
    (shapes.empty? ? %w[20m] : shapes).each do |shape|
      table "Options on #{shape}", "variant", "time", "against cosine"
      seconds = ours(:options, ratings_file(shape))
      seconds.each { |variant, taken| row variant, time(taken), times(taken / seconds[:cosine]) }
    end
  end
end
