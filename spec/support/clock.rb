# frozen_string_literal: true

# Lets an example move the monotonic clock, so that it does not depend on the speed of the machine.
module Clock
  # Stops the clock for the rest of the example. Returns a lambda that moves it on by some seconds.
  def stop_clock
    now = 0.0
    allow(Process).to receive(:clock_gettime).and_wrap_original do |original, *arguments|
      arguments == [Process::CLOCK_MONOTONIC] ? now : original.call(*arguments)
    end
    ->(seconds) { now += seconds }
  end
end
