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
    table "Similar items, cosine, top 100, #{THREADS} threads", "shape", "ours", *PEERS, "lead", "target", "with AVX2",
          "ns a step, a thread"
    (shapes.empty? ? TARGETS.keys : shapes).each do |shape|
      own = ours(:similar_items, ratings_file(shape), *SAMPLE)
      peers = PEERS.map { peer_neighbors(_1, shape) }.each { compare(own, _1) }
      row shape, *[own, *peers].map { cost(_1) }, *leads(shape, own, peers.map { _1[:seconds] }.min),
          format("%.2f", own[:seconds] * Integer(THREADS) * 1e9 / peers.first[:steps])
    end
  end

  private

  def leads(shape, own, peer)
    lead, narrow = own.values_at(:seconds, :avx2).map { _1 && (peer / _1) }
    least = TARGETS[shape] or return [times(lead), "", ""]
    [times(lead), target("kernel, #{shape}", lead, least:),
     narrow && "#{times(narrow)}, #{target("kernel with AVX2, #{shape}", narrow, least: least / 2.0)}"]
  end

  def compare(own, other)
    gaps = own[:scores].zip(other[:scores]).flat_map { |a, b| Array.new(100) { (a[_1].to_f - b[_1].to_f).abs } }
    abort "the scores differ by #{gaps.max}" unless gaps.max < TOLERANCE && own[:scores].flatten.any?
  end
end
