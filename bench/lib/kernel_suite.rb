# frozen_string_literal: true

# Exact top-100 similar items by cosine, from ratings in memory, beside the Python peers.
class KernelSuite
  include Harness

  TARGETS = { "1m" => 5, "20m" => 8, "netflix" => 12, "shop" => 3 }.freeze
  PEERS = %w[similaripy implicit].freeze
  # The items whose scores are compared. The peers sum in f32, which limits the agreement.
  SAMPLE = (1..3000).step(30).to_a.freeze
  TOLERANCE = 1e-3

  def run(shapes)
    table "Similar items, cosine, top 100, #{THREADS} threads", "shape", "ours", *PEERS, "lead", "target"
    (shapes.empty? ? TARGETS.keys : shapes).each do |shape|
      own = ours(:similar_items, ratings_file(shape), *SAMPLE)
      peers = PEERS.map { peer(:similar_items, _1, ratings_file(shape), THREADS, *SAMPLE) }.each { compare(own, _1) }
      lead = peers.map { _1[:seconds] }.min / own[:seconds]
      row shape, cost(own), *peers.map { cost(_1) }, times(lead), verdict("#{TARGETS[shape]}×", lead >= TARGETS[shape])
    end
  end

  private

  def compare(own, other)
    gaps = own[:scores].zip(other[:scores]).flat_map { |a, b| Array.new(100) { (a[_1].to_f - b[_1].to_f).abs } }
    abort "the scores differ by #{gaps.max}" unless gaps.max < TOLERANCE && own[:scores].flatten.any?
  end
end
