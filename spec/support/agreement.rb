# frozen_string_literal: true

# Compares the ways to get similar lists.
module Agreement
  # { id => [[id, score], ...] } as stored.
  def stored(part)
    store.lists.page(part, token: nil).transform_values { Recommendable::Native.unpack(_1).transpose }
  end

  # Near ties may stand in either order, or on either side of the cut.
  def expect_same_list(list, expected)
    expect(list.map(&:last)).to match(expected.map { be_within(1e-5).of(_1.last) })
    scores = expected.to_h
    expect(list.reject { |id, score| (scores.fetch(id) { expected.last.last } - score).abs < 1e-5 }).to be_empty
  end

  def expect_same_lists(lists, expected)
    expect(lists.keys).to match_array(expected.keys)
    expected.each { |key, list| expect_same_list(lists[key], list) }
  end

  def random_ratings(users, books, density: 0.3, seed: 1, &score)
    random = Random.new(seed)
    score ||= proc { _1.rand(1..5) }
    (1..users).index_with { (1..books).select { random.rand < density }.index_with { score.call(random) } }
  end

  # Users in groups, who each rate mostly the books of their own.
  def grouped_ratings(groups:, users:, books:)
    random = Random.new(1)
    (1..users).index_with do |user|
      rated = (1..books).select do |book|
        own_group = ((book - user) % groups).zero?
        random.rand < (own_group ? 0.6 : 0.02)
      end
      rated.index_with { random.rand(3..5) }
    end
  end
end
