# frozen_string_literal: true

RSpec.describe "Memory" do
  let(:dataset) { Recommendable::Dataset.new((1..20_000).map { [_1 % 100, _1, 5] }) }

  {
    "neighbors" => [-> { dataset.similar_items(neighbors: 100_000) }, /100000 neighbors for each of 20000/],
    "factors" => [-> { dataset.fit(algorithm: :als, factors: 128) }, /fitting 128 factors could take 11 MB/],
    "an endless source" => [-> { Recommendable::Dataset.new([[1, 1]].cycle) }, /reading more than \d+ ratings/]
  }.each do |name, (work, message)|
    it "refuses #{name} past the limit, and names the setting" do
      dataset
      Recommendable.config.memory_limit = 10_000_000
      expect { instance_exec(&work) }.to raise_error(Recommendable::LimitError, message) do |error|
        expect(error.message).to end_with("Recommendable.config.memory_limit is 10 MB")
      end
    end
  end

  it "checks its settings" do
    expect { Recommendable.configure { _1.threads = 0 } }
      .to raise_error(Recommendable::OptionError, /threads: must be an integer from 1/)
  end

  it "follows ratings and lists, not pairs, with a bestseller and a bot", if: File.exist?("/proc/self/status") do
    script = <<~RUBY
      rows = (1..150_000).lazy.flat_map { [[_1, 0], [_1, 1 + _1 % 20_000]] }.chain((0..20_000).map { [0, _1] })
      data = Recommendable::Dataset.new(rows)
      puts data.similar_users(min_overlap: 1).size, data.similar_items(metric: :cosine).size, data.fit.recommend(1).size
      puts File.read("/proc/self/status")[/VmHWM:\\s+(\\d+)/, 1].to_i / 1000
    RUBY
    output = IO.popen([RbConfig.ruby, "-I#{App::ROOT}/lib", "-rrecommendable", "-e", script], &:read)
    expect(output.split.map(&:to_i)).to match([150_000, 20_001, 10, be < 400])
  end
end
