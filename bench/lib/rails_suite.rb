# frozen_string_literal: true

# From the database to stored lists and back to records, beside plain ActiveRecord.
class RailsSuite
  include Harness

  READ_TARGETS = {
    similar_books: 2.5, "recommended_books, 100 ratings": 10, "recommended_books, 5000 ratings": 100
  }.freeze

  def run(arguments)
    databases, shapes = arguments.partition { %w[postgresql mysql sqlite].include?(_1) }
    (shapes.empty? ? %w[1m 20m] : shapes).product(databases.empty? ? DATABASES.keys : databases) do |shape, database|
      load_database(database, shape)
      table "#{shape} in #{database}", "work", "cost", "against the baseline", "target"
      recompute(shape)
      full_recompute
      reads
    end
  end

  private

  def recompute(shape)
    pluck = ours(:pluck)
    build = ours(:recompute, :similar_items)
    abort "read #{build[:ratings]} of #{pluck[:ratings]} ratings" unless build[:ratings] == pluck[:ratings]

    share = build[:seconds] / pluck[:seconds]
    row "baseline: batched pluck", time(pluck[:seconds]), "", ""
    target = verdict("under 0.5×", share < 0.5) if shape == "netflix"
    row "recompute similar items", phases(build), times(share), target
    memory(build)
  end

  # 16 bytes a rating, the lists, and 200 MB.
  def memory(build)
    allowed = ((16 * build[:ratings]) + (800 * build[:lists][:similar_items])) / 1_000_000 + 200
    row "its peak memory", "#{build[:megabytes]} MB", "", verdict("#{allowed} MB", build[:megabytes] <= allowed)
  end

  def full_recompute = row("recompute everything", phases(ours(:recompute)), "", "")

  def reads
    seconds = ours(:reads)
    seconds.each do |name, taken|
      ratio = taken / seconds[:where]
      target = READ_TARGETS[name]&.then { verdict("#{_1}×", ratio <= _1) }
      row name == :where ? "baseline: where(id: ten_ids)" : name, format("%.3f ms", taken * 1000), times(ratio), target
    end
  end

  def phases(build) = "#{cost(build)} (#{build[:timings].map { |phase, taken| "#{phase} #{time(taken)}" }.join(", ")})"
end
