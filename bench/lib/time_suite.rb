# frozen_string_literal: true

require_relative "protocol"

# What users do next, on public data, and what it costs to know. With "validation", every protocol is run within its
# training side, which is the only way to compare designs.
class TimeSuite
  include Harness

  Goal = Struct.new(:data, :protocol, :figure, :least) do
    def to_s = "#{data}, #{protocol}"
  end

  GOALS = [
    Goal.new("amazon-beauty", "period", :ndcg, 0.040), Goal.new("online-retail", "period", :ndcg, 0.118),
    Goal.new("amazon-beauty", "visit", :ndcg, 0.045), Goal.new("amazon-beauty", "last", :ndcg, 0.058),
    Goal.new("amazon-toys", "last", :ndcg, 0.067), Goal.new("online-retail", "basket", :ndcg, 0.315),
    Goal.new("ta-feng", "last basket", :recall, 0.153)
  ].freeze
  WITHOUT_TIME = { recency: false, trend: false, repeats: false }.freeze
  COSTED_SHAPES = %w[1m 20m shop netflix].freeze

  def run(names)
    validation if names.include?("validation")
    %w[next shuffled].each { send(:"#{_1}_items") if names.empty? || names.include?(_1) }
    reading if names.empty? || names.include?("reading")
    costs(names.empty? ? COSTED_SHAPES : names & COSTED_SHAPES)
  end

  private

  def next_items
    table "What happens next, @10", "data, protocol", "figure", "ours", "without time", "trending", "popular",
          "coverage: ours, without time", "target"
    GOALS.each do |goal|
      own = counted_twice(goal)
      timeless = protocol(goal).evaluate(**WITHOUT_TIME)
      compared = [own, timeless, own.trending, own.baseline].map { _1[goal.figure] }
      row goal, goal.figure, *rounded(*compared), rounded(own.coverage, timeless.coverage).join(", "),
          target(goal.to_s, own[goal.figure], least: goal.least, unit: "")
    end
  end

  def validation
    table "Within the training side, @10", "data, protocol", "figure", "ours", "without time"
    GOALS.each do |goal|
      inner = protocol(goal).validation
      row goal, goal.figure, *rounded(inner.evaluate[goal.figure], inner.evaluate(**WITHOUT_TIME)[goal.figure])
    end
  end

  # Repeats are still repeats in any order, so they stay on in both.
  def shuffled_items
    table "Each user's items shuffled over their times", "data, protocol", "ours", "without order or trend", "target"
    GOALS.each do |goal|
      shuffled = protocol(goal).shuffled(Random.new(Integer(SEED)))
      own, timeless = [{}, WITHOUT_TIME.except(:repeats)].map { shuffled.evaluate(**_1)[goal.figure] }
      row goal, *rounded(own, timeless), target("#{goal}, shuffled", own / timeless, least: 0.99)
    end
  end

  # A script that shares no code with the gem scores the same lists from the raw events.
  def counted_twice(goal)
    FileUtils.mkdir_p(WORK)
    path = "#{WORK}/lists.jsonl"
    own = File.open(path, "w") { |file| protocol(goal).evaluate { |*answer| file.puts JSON.generate(answer) } }
    figures("python3", "#{ROOT}/bench/peers/count.py", goal.protocol, events_file(goal), path).each do |name, figure|
      abort "#{goal}: #{name} is #{own[name]}, but #{figure} by an independent count" if (own[name] - figure).abs > 1e-9
    end
    own
  end

  def reading
    table "Reading 1m from a database", "database", "with times", "without", "without, as text", "of that"
    DATABASES.each_key do |database|
      load_database(database, "1m")
      timed, untimed, as_text = ours(:timed_read).values_at(:timed, :untimed, :as_text).map { _1[:seconds] }
      row database, time(timed), time(untimed), time(as_text), times(timed / as_text)
    end
  end

  def costs(shapes)
    return if shapes.empty?

    table "Default recommendations from a file with times, #{THREADS} threads", "shape", "ratings", "reading",
          "fit without time", "fit", "µs a rating", "peak bytes a rating", "recency: returning, in a visit"
    shapes.each do |shape|
      found = ours(:timed_fit, ratings_file(shape, timed: true))
      ratings, read, timeless, timed = found.values_at(:ratings, :read, :timeless, :timed)
      row shape, ratings, cost(read), cost(timeless), cost(timed), (timed[:seconds] * 1e6 / ratings).round(2),
          timed[:megabytes] * 1_000_000 / ratings, found[:recencies].join(", ")
    end
  end

  def events_file(goal) = public_data("#{goal.data}/events.csv.gz")

  def protocol(goal)
    events = Harness.once([:events, goal.data]) do
      numbers = rows(events_file(goal)).map { |row| row.map { Integer(_1) } }
      numbers.sort_by.with_index { |event, line| [event.last, line] }
    end
    Protocol.new(goal.protocol, events)
  end
end
