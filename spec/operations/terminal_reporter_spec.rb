# frozen_string_literal: true

RSpec.describe Recommendable::Operations::TerminalReporter do
  it "estimates the time left from the pace so far" do
    reporter = described_class.new(out = StringIO.new)
    reporter.progress(:read, 0.0)
    sleep 0.6
    reporter.progress(:read, 0.5)
    expect(out.string).to match(/read +\[#{"#" * 15}\.{15}\] 50%, 0:\d\d left\z/)
  end
end
