# frozen_string_literal: true

# Seeded events, each [user, book, second], with something in them for a model to find.
module Planted
  START = Time.utc(2025).to_i
  DAY = 86_400
  DAYS = 360
  BOOKS = 60

  module_function

  # Each user reads on from a book of their own, in a circle, three books to a visit.
  def sequence(users: 300, seed: 1)
    random = Random.new(seed)
    (1..users).flat_map do |user|
      first = random.rand(BOOKS)
      seconds = visits(4, random).flat_map { [_1, _1 + 60, _1 + 120] }
      seconds.map.with_index { |second, step| [user, ((first + step) % BOOKS) + 1, second] }
    end
  end

  # Books 1 to 5 are the hits of the first three quarters, and 6 to 10 those of the last. The rest is chance.
  def trend(users: 300, seed: 1)
    random = Random.new(seed)
    (1..users).flat_map do |user|
      events = visits(10, random).map do |second|
        hits = second < START + (DAYS * DAY * 3 / 4) ? 1..5 : 6..10
        [user, random.rand(random.rand < 0.4 ? hits : 11..BOOKS), second]
      end
      events.uniq { _1[1] }
    end
  end

  # Most picks go to the fad of the month, which nobody has picked before it. The rest are chance.
  def fads(users: 600, seed: 1)
    random = Random.new(seed)
    (1..users).flat_map do |user|
      events = visits(10, random).map do |second|
        fad = 1000 + (5 * ((second - START) / (45 * DAY))) + random.rand(5)
        [user, random.rand < 0.5 ? fad : random.rand(1..BOOKS), second]
      end
      events.uniq { _1[1] }
    end
  end

  # In each visit a user takes their own staple of books 1 to 10, and one of the others by chance.
  def repeats(users: 200, seed: 1)
    random = Random.new(seed)
    (1..users).flat_map do |user|
      visits(6, random).flat_map { [[user, staple(user), _1], [user, random.rand(11..BOOKS), _1 + 60]] }
    end
  end

  def staple(user) = (user % 10) + 1

  # The same ratings, with the times dealt out anew.
  def shuffled(events, seed: 1)
    events.zip(events.map(&:last).shuffle(random: Random.new(seed))).map { |(user, book), second| [user, book, second] }
  end

  def visits(count, random)
    (0...DAYS).to_a.sample(count, random:).sort.map do
      START + (_1 * DAY) + random.rand(40_000)
    end
  end

  def dataset(events, **options)
    rows = events.map { |user, book, second| [user, book, 1, second] }
    Recommendable::Dataset.new(rows, feedback: :implicit, duplicates: :max, **options)
  end
end
