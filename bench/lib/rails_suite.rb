# frozen_string_literal: true

# From the database to stored lists and back to records, beside plain ActiveRecord.
class RailsSuite
  include Harness

  READ_TARGETS = {
    similar_books: 2.0, "recommended_books, 100 ratings": 7, "recommended_books, 5000 ratings": 30
  }.freeze
  # The rake task's time, as a multiple of pluck's, in PostgreSQL.
  DEFAULT_TARGETS = { "shop" => 2.0, "20m" => 1.0, "netflix" => 0.75 }.freeze
  MODEL_MEGABYTES = 600
  # A shape, a database and a type of key.
  USUAL = [
    *%w[1m].product(%w[postgresql mysql sqlite], %w[integer uuid]),
    *%w[20m shop netflix].product(%w[postgresql], %w[integer])
  ].freeze

  def run(arguments)
    chosen = { SHAPES => %w[1m], DATABASES.keys => DATABASES.keys, %w[integer uuid] => %w[integer] }
             .map { |all, usual| (arguments & all).then { _1.empty? ? usual : _1 } }
    (arguments.empty? ? USUAL : chosen.first.product(*chosen.drop(1))).each do |shape, database, keys|
      load_database(database, shape, keys)
      @case = "#{shape} in #{database}, #{keys} keys"
      table @case, "work", "cost", "against the baseline", "target"
      recompute(shape)
      reads unless shape == "netflix"
      dashboard if shape == "20m"
    end
  end

  private

  def recompute(shape)
    pluck = ours(:pluck)
    row "baseline: batched pluck", time(pluck[:seconds]), "", ""
    items_alone(shape, pluck)
    default_recompute(shape, pluck)
  end

  def items_alone(shape, pluck)
    build = checked(ours(:recompute, { build: :similar_items }.to_json), pluck)
    share = build[:seconds] / pluck[:seconds]
    row "similar items alone", phases(build), times(share),
        (target("similar items alone, of pluck: #{@case}", share, most: 0.5) if shape == "netflix")
    memory "similar items", build, allowance(build, bytes_a_rating: 16)
  end

  def default_recompute(shape, pluck)
    build = checked(ours(:rake), pluck)
    share = build[:seconds] / pluck[:seconds]
    most = DEFAULT_TARGETS[shape]
    row "the rake task, with default options", phases(build), times(share),
        most && target("default recompute, of pluck: #{@case}", share, most:)

    reading = build.dig(:timings, :read) / pluck[:seconds]
    row "its reading", "", times(reading),
        (target("reading with times, of pluck: #{@case}", reading, most: 0.3) if shape == "netflix")
    memory "default recompute", build, allowance(build, bytes_a_rating: 20) + MODEL_MEGABYTES
  end

  def checked(build, pluck)
    build[:ratings] == pluck[:ratings] ? build : abort("read #{build[:ratings]} of #{pluck[:ratings]} ratings")
  end

  # The ratings, the lists, and 200 MB.
  def allowance(build, bytes_a_rating:)
    lists = (800 * build.dig(:lists, :similar_items)) + (200 * build.dig(:lists, :similar_users).to_i)
    (((bytes_a_rating * build[:ratings]) + lists) / 1_000_000) + 200
  end

  def memory(name, build, most)
    row "its peak memory", "#{build[:megabytes]} MB", "",
        target("memory, #{name}: #{@case}", build[:megabytes], most:, unit: " MB")
  end

  def reads
    seconds = ours(:reads)
    seconds.each do |name, taken|
      ratio = taken / seconds[:where]
      row name == :where ? "baseline: where(id: ten_ids)" : name, time(taken), times(ratio),
          READ_TARGETS[name]&.then { target("#{name}: #{@case}", ratio, most: _1) }
    end
  end

  def dashboard
    ours(:dashboard).each do |page, taken|
      row "dashboard: #{page}", time(taken), "", target("dashboard, #{page}", taken * 1000, most: 300, unit: " ms")
    end
  end

  def phases(build) = "#{cost(build)} (#{build[:timings].map { |phase, taken| "#{phase} #{time(taken)}" }.join(", ")})"
end
