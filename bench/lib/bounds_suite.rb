# frozen_string_literal: true

# Costs that must follow the ratings, each at a usual size and at ten times that, and the peak under a limit.
class BoundsSuite
  include Harness

  SIZES = {
    first_read: 200_000, catalogue: 50_000, idle_users: 2_000_000, tenants: 200, common_item: 100_000,
    old_build: 100_000, long_history: 200_000
  }.freeze
  NAMES = [*SIZES.keys, :puma, :limits].map(&:to_s).freeze
  LIMITS = { "1m" => [128, 256], "5m" => [256, 384, 512], "small_shop" => [256, 384, 512] }.freeze

  def run(arguments)
    @database = (arguments & DATABASES.keys).first || DATABASES.keys.first
    names = (arguments & NAMES).then { _1.empty? ? NAMES : _1 }
    table "Bounds, in #{@database}", "what", "usual", "ten times that", "target"
    names.each do |name|
      ENV["BENCH_DATABASE_URL"] = DATABASES.fetch(@database).sub(/\w+(?=\?)/, "bench_bounds")
      size = SIZES[name.to_sym]
      size ? send(name, *[size, 10 * size].map { ours(:bounds, name, _1) }) : send(name)
    end
  end

  private

  def megabytes(bytes) = "#{format("%.3g", bytes / 1e6)} MB"

  def first_read(*runs)
    cells = runs.map { "#{cost(_1)} more for #{megabytes(_1[:stored])}" }
    over = runs.map { _1[:megabytes] - (1.1 * _1[:stored] / 1e6) }.max
    row "five threads' first read of a model", *cells,
        target("memory beyond a model and a tenth", over, most: 25, unit: " MB")
  end

  def catalogue(*runs)
    cells = runs.map { "#{time(_1[:seconds])}, #{megabytes(_1[:stored])} of models" }
    row "200 ratings among 50,000 books", *cells, growth("models, by the catalogue", runs, :stored, 1.1)
  end

  def idle_users(*runs)
    none = ours(:bounds, :idle_users, 0)
    row "200,000 ratings and no idle user", cost(none), "", ""
    row "the same with 2 M idle users", *runs.map { cost(_1) },
        growth("memory, by idle users", [none, runs.last], :megabytes, 1.2)
  end

  def tenants(*runs)
    row "one of 200 tenants", *runs.map { time(_1[:seconds]) }, growth("a tenant, by the others", runs, :seconds, 2)
  end

  def common_item(*runs)
    cells = runs.map { "#{time(_1[:seconds])}, or #{time(_1[:baseline])} without it" }
    ratio = runs.map { _1[:seconds] / _1[:baseline] }.max
    row "100,000 similar users who share an item", *cells, target("similar users, by a common item", ratio, most: 3)
  end

  def old_build(*runs)
    row "deleting 100,000 lists", *runs.map { time(_1[:seconds]) }, growth("deleting, by the lists", runs, :seconds, 15)
  end

  def long_history(*runs)
    ratios = runs.map { _1[:seconds] / _1[:baseline] }
    cells = runs.zip(ratios).map { |run, ratio| "#{time(run[:seconds])}, #{times(ratio)} a plain where" }
    row "a read for a user with 200,000 events", *cells, target("a read with 200,000 events", ratios.first, most: 200)
  end

  def puma
    run = ours(:puma, 200_000)
    abort "#{run[:wrong]} of #{run[:lists]} lists were wrong" if run[:wrong].positive?
    cell = "#{run[:lists]} right lists; #{run[:base]} MB and #{run[:growth]} more, for #{megabytes(run[:stored])}"
    row "a Puma worker through ten recomputes", cell, "",
        target("a worker's growth, in models", run[:growth] * 1e6 / run[:stored], most: 2)
  end

  def limits
    table "The rake task under a memory_limit, in #{@database}", "shape", "limit", "outcome", "target"
    LIMITS.each do |shape, limits|
      load_database(@database, shape)
      limits.each do |limit|
        run = ours(:rake, limit * 1_000_000)
        abort "#{shape} does not fit in 512 MB: #{run[:refusal]}" if run[:refusal] && limit == 512
        row shape, "#{limit} MB", "#{run[:refusal] ? "refused" : "built"} in #{cost(run)}",
            target("peak, #{shape} under #{limit} MB", run[:megabytes], most: limit, unit: " MB")
      end
    end
  end

  def growth(name, runs, figure, most) = target(name, runs.last[figure].fdiv(runs.first[figure]), most:)
end
