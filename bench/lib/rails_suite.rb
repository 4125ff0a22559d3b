# frozen_string_literal: true

# From the database to stored lists and back to records, beside plain ActiveRecord.
class RailsSuite
  include Harness

  READ_TARGETS = {
    similar_books: 2.5, "recommended_books, 100 ratings": 10, "recommended_books, 5000 ratings": 100
  }.freeze
  # A shape, a database and a type of key.
  USUAL = [
    *%w[1m].product(%w[postgresql mysql sqlite], %w[integer uuid]),
    *%w[10m].product(%w[postgresql mysql sqlite], %w[integer]),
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
      reads
      dashboard if shape == "20m"
    end
  end

  private

  def recompute(shape)
    pluck, build = ours(:pluck), ours(:recompute, { build: :similar_items }.to_json)
    abort "read #{build[:ratings]} of #{pluck[:ratings]} ratings" unless build[:ratings] == pluck[:ratings]

    share = build[:seconds] / pluck[:seconds]
    row "baseline: batched pluck", time(pluck[:seconds]), "", ""
    row "recompute similar items", phases(build), times(share),
        (target("recompute, of pluck: #{@case}", share, most: 0.5) if shape == "netflix")
    memory "similar items", build, allowance(build, build[:lists])
    everything = ours(:rake)
    row "the rake task, with default options", phases(everything), "", ""
    memory "everything", everything, allowance(build, everything[:lists]) + 1000
  end

  # 16 bytes a rating, the lists, and 200 MB.
  def allowance(build, lists)
    ((16 * build[:ratings]) + (800 * lists[:similar_items]) + (200 * lists[:similar_users].to_i)) / 1_000_000 + 200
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
