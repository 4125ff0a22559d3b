# frozen_string_literal: true

require "timeout"

# Real child processes, for faults that cannot be staged within one.
module Processes
  # Follows a recompute with a block.
  class Watcher < Recommendable::Recompute::SilentReporter
    def initialize(&block)
      super()
      @block = block
    end

    def progress(phase, _fraction) = @block.call(phase)
  end

  # Returns a lambda that waits for the block's value, which is nil if the child was killed.
  def child
    # SQLite's locks do not survive a fork with the file open.
    ActiveRecord::Base.connection_handler.clear_all_connections!(:all)
    reader, writer = IO.pipe
    pid = fork do
      writer.write(JSON.generate([yield]))
    rescue StandardError => e
      writer.write(JSON.generate([e.full_message]))
    ensure
      exit!
    end
    writer.close
    -> { result_of(pid, reader) }
  end

  def result_of(pid, reader)
    json = Timeout.timeout(120) { reader.read }
    JSON.parse(json).first unless json.empty?
  ensure
    Process.kill("KILL", pid)
    Process.wait(pid)
  end

  # Recomputes, and runs the block once, as the +wanted+ phase starts.
  def recompute_until(wanted, &action)
    done = false
    watcher = Watcher.new do |phase|
      next if done || phase != wanted

      done = true
      action.call
    end
    Recommendable.recompute(reporter: watcher)
  end
end
