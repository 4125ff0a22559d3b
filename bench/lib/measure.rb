# frozen_string_literal: true

require "json"

# What our own timed scripts share. Each runs in a process of its own, and prints one line of JSON.
module Measure
  module_function

  def seconds
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    yield
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
  end

  # The last result, with the best time of as many runs as start within +patience+ seconds and the first's peak memory.
  def best(patience: 3, collect: true)
    File.write("/proc/self/clear_refs", "5")
    result = peak = nil
    times = []
    while times.empty? || times.sum < patience
      result = nil
      GC.start if collect
      times << seconds { result = yield }
      peak ||= megabytes("VmHWM")
    end
    [result, { seconds: times.min, megabytes: peak }]
  end

  def megabytes(figure) = File.read("/proc/self/status")[/#{figure}:\s+(\d+)/, 1].to_i * 1024 / 1_000_000

  def report(**figures) = puts(JSON.generate(figures))
end
