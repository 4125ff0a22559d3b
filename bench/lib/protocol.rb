# frozen_string_literal: true

require "recommendable"

# One way of holding out a data set's future. Events are [user, item, time], in the order that they happened.
class Protocol
  # The papers count a single user in common, and know no dates.
  AS_IN_PAPERS = { min_overlap: 1, trend: false }.freeze
  KINDS = {
    "period" => {}, "visit" => { predict: :next_item }, "basket" => { predict: :next_visit },
    "last" => { split: :last, **AS_IN_PAPERS }, "last basket" => { split: :last_visit }
  }.freeze
  TRAINING_SHARE = 0.9

  attr_reader :kind, :events

  def initialize(kind, events)
    @kind = kind
    @events = events
    @options = KINDS.fetch(kind)
  end

  # Yields each list, as Recommendable.evaluate does.
  def evaluate(**options, &on_list)
    options = { **@options, max_users: 1_000_000, **options }
    return Recommendable.evaluate(dataset(events), **options, &on_list) if options[:split]

    Recommendable.evaluate(train: dataset(earlier), test: dataset(later), **options, &on_list)
  end

  # The same protocol within the training side, for choices that must not see the test.
  def validation
    return Protocol.new(kind, earlier) unless @options[:split]

    kept = by_user.flat_map do |own|
      before = kind == "last" ? own[...-1] : own.reject { _1.last == own.last.last }
      before.empty? ? own : before
    end
    Protocol.new(kind, kept)
  end

  # Each user's items, dealt out anew over that user's times.
  def shuffled(random)
    dealt = by_user.flat_map do |own|
      own.zip(own.shuffle(random:)).map { |(user, _item, time), (_user, item)| [user, item, time] }
    end
    Protocol.new(kind, dealt)
  end

  private

  def by_user = events.group_by(&:first).values

  def cut = @cut ||= events.map(&:last).sort[(events.size * TRAINING_SHARE).round - 1]

  def earlier = events.select { _1.last <= cut }

  # A period asks only for known users' new items.
  def later
    later = events.select { _1.last > cut }
    return later unless kind == "period"

    seen = earlier.group_by(&:first).transform_values { |own| own.to_set { _1[1] } }
    later.select { |user, item| seen.key?(user) && !seen[user].include?(item) }
  end

  def dataset(events)
    rows = events.map { |user, item, time| [user, item, 1, time] }
    Recommendable::Dataset.new(rows, feedback: :implicit, duplicates: :max)
  end
end
