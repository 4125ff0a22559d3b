# frozen_string_literal: true

RSpec.describe Recommendable::Operations::TerminalReporter do
  include Clock

  it "estimates the time left from the pace so far" do
    wait = stop_clock
    reporter = described_class.new(out = StringIO.new)
    reporter.progress(:read, 0.0)
    wait.call(75)
    reporter.progress(:read, 0.5)
    expect(out.string).to match(/read +\[#{"#" * 15}\.{15}\] 50%, 1:15 left\z/)
  end
end
