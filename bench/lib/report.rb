# frozen_string_literal: true

# Prints tables, and keeps each target for the last of them.
module Report
  Target = Struct.new(:name, :measured, :bound, :least, :unit) do
    # Above 1, the target is met.
    def ratio = least ? measured.fdiv(bound) : bound.fdiv(measured)

    def verdict = ratio >= 1 ? "met" : "MISSED"

    def wanted = "#{least ? "≥" : "≤"} #{format("%.4g", bound)}#{unit}"
  end

  @targets = []

  class << self
    include Report

    attr_reader :targets

    def summary
      table "Targets", "what", "target", "measured", "ratio", ""
      targets.each do
        row _1.name, _1.wanted, "#{format("%.4g", _1.measured)}#{_1.unit}", format("%.3f", _1.ratio), _1.verdict
      end
    end
  end

  private

  # Returns the cell for a table.
  def target(name, measured, least: nil, most: nil, unit: "×")
    Report.targets << (target = Target.new(name, measured, least || most, !least.nil?, unit))
    "#{target.wanted}: #{target.verdict}"
  end

  def table(title, *columns)
    puts "\n#{title}\n\n"
    row(*columns)
    row(*columns.map { "---" })
  end

  def row(*cells) = puts("| #{cells.join(" | ")} |")

  def cost(figures) = "#{time(figures[:seconds])}, #{figures[:megabytes]} MB"

  def time(seconds) = seconds < 0.1 ? "#{format("%.3g", seconds * 1000)} ms" : "#{format("%.3g", seconds)} s"

  def times(ratio) = "#{format(ratio < 100 ? "%.2f" : "%.0f", ratio)}×"

  def rounded(*figures) = figures.map { format("%.4f", _1) }
end
