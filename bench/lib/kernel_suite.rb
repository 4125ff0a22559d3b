# frozen_string_literal: true

# Exact top-100 similar items by cosine, from ratings in memory, beside the Python peers.
class KernelSuite
  include Harness

  # By the kind of scores, the least lead on each shape. They are set for a Zen 5.
  TARGETS = {
    "stars" => { "1m" => 5, "20m" => 15, "netflix" => 28, "shop" => 3 },
    "none" => { "20m" => 18, "netflix" => 35, "shop" => 3 }
  }.freeze
  PEERS = %w[similaripy implicit].freeze
  # The items whose scores are compared. The peers sum in f32, which limits the agreement.
  SAMPLE = (1..3000).step(30).to_a.freeze
  TOLERANCE = 1e-3

  def run(shapes)
    table "Similar items, cosine, top 100, #{THREADS} threads", "shape", "scores", "ours", *PEERS, "lead", "target",
          "with AVX2 only", "ns a step, a thread"
    TARGETS.each do |scores, targets|
      (shapes.empty? ? targets.keys : shapes).each { |shape| similar_items(shape, scores) }
    end
    similar_users if shapes.empty? || shapes.include?("shop")
  end

  private

  # Neither peer is quicker for the lack of scores, so only the quicker one is run again.
  def similar_items(shape, scores)
    own = ours(:similar_items, ratings_file(shape), scores, *SAMPLE)
    names = scores == "stars" ? PEERS : [PEERS.min_by { |name| peer_neighbors(name, shape)[:seconds] }]
    peers = names.to_h { |name| [name, peer_neighbors(name, shape, scores)] }
    peers.each_value { |other| compare(own, other) }

    fastest = peers.values.min_by { |other| other[:seconds] }
    row shape, scores, cost(own), *PEERS.map { |name| peers[name] && cost(peers[name]) },
        *leads(shape, scores, own, fastest[:seconds]),
        format("%.2f", own[:seconds] * Integer(THREADS) * 1e9 / fastest[:steps])
  end

  def similar_users
    own = ours(:similar_users, ratings_file("shop"))
    ratio = own[:seconds] / peer_neighbors("similaripy", "shop")[:seconds]
    table "Similar users on shop, with default options", "ours", "of similaripy's time for the items", "target"
    row cost(own), times(ratio), target("similar users, shop", ratio, most: 2)
  end

  def leads(shape, scores, own, peer)
    lead, narrow = own.values_at(:seconds, :avx2).map { _1 && (peer / _1) }
    least = TARGETS[scores][shape] or return [times(lead), "", ""]
    name = scores == "stars" ? shape : "#{shape} with no scores"
    [times(lead), target("kernel, #{name}", lead, least:),
     narrow && "#{times(narrow)}, #{target("kernel with AVX2, #{name}", narrow, least: least / 2.0)}"]
  end

  def compare(own, other)
    gaps = own[:scores].zip(other[:scores]).flat_map { |a, b| Array.new(100) { (a[_1].to_f - b[_1].to_f).abs } }
    abort "the scores differ by #{gaps.max}" unless gaps.max < TOLERANCE && own[:scores].flatten.any?
  end
end
