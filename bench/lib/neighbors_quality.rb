# frozen_string_literal: true

# Judges the similar lists of best sellers on customers whom they were not made from.
class NeighborsQuality
  BEST_SELLERS = 200
  SHOWN = 10

  # Takes rows of a customer, an item and a score. A fifth of the customers are held out.
  def initialize(rows, seed:)
    random = Random.new(seed)
    held = rows.map(&:first).uniq.select { random.rand < 0.2 }.to_set
    test, @train = rows.partition { |customer, _| held.include?(customer) }
    bought = test.select { |_, _, score| score.positive? }
    @fans = bought.group_by { |_, item| item }.transform_values { |own| own.to_set(&:first) }
  end

  # The share of an item's held-out buyers who also bought a neighbor, averaged over its neighbors.
  def share(scored:, **options)
    rows = scored ? @train : @train.map { |row| row.first(2) }
    lists = Recommendable::Dataset.new(rows, **options).similar_items
    shares = best_sellers.map do |item|
      both = lists[item].first(SHOWN).sum { |neighbor, _| (@fans[item] & @fans.fetch(neighbor, [])).size }
      both.fdiv(SHOWN * @fans[item].size)
    end
    shares.sum / shares.size
  end

  private

  def best_sellers
    buyers = @train.map { |row| row.first(2) }.uniq.map(&:last).tally
    buyers.select { |item, _| @fans.key?(item) }.max_by(BEST_SELLERS, &:last).map(&:first)
  end
end
