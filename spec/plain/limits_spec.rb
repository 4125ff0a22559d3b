# frozen_string_literal: true

RSpec.describe "Memory" do
  let(:dataset) { Recommendable::Dataset.new((1..20_000).map { [_1 % 100, _1, 5] }) }

  def in_new_process(script)
    command = [RbConfig.ruby, "-I#{App::ROOT}/lib", "-rrecommendable", "-e", script]
    output, status = Open3.capture2e(*command)
    status.success? ? output : raise("#{status}: #{output}")
  end

  {
    "neighbors" => [-> { dataset.similar_items(min_overlap: 1) }, /100 neighbors for each of 20000/],
    "factors" => [-> { dataset.fit(algorithm: :als, factors: 128) }, /fitting 128 factors could take 31 MB/],
    "an endless source" => [-> { Recommendable::Dataset.new([[1, 1]].cycle) }, /reading more than \d+ ratings/]
  }.each do |name, (work, message)|
    it "refuses #{name} past the limit, and names the setting" do
      dataset
      Recommendable.config.memory_limit = 10_000_000
      expect { instance_exec(&work) }.to raise_error(Recommendable::LimitError, message) do |error|
        expect(error.message).to include("Do less with").and end_with("Recommendable.config.memory_limit is 10 MB")
      end
    end
  end

  it "does small work in a process that is over the limit" do
    Recommendable.config.memory_limit = 1_000_000
    data = Recommendable::Dataset.new([[1, 1], [1, 2], [2, 1], [2, 2], [3, 3]])
    expect(data.similar_items[1].map(&:first)).to eq([2])
  end

  it "raises and lives on, however little address space it has", :processes, if: File.exist?("/proc/self/status") do
    script = <<~RUBY
      Recommendable.config.threads = 2
      data = Recommendable::Dataset.new((0...400_000).lazy.map { [_1 % 1999, _1 / 2, 1 + _1 % 5] })
      [100, 400, 700, 4000].each do |megabytes|
        mapped = File.read("/proc/self/status")[/VmSize:\\s+(\\d+)/, 1].to_i * 1024
        Process.setrlimit(:AS, mapped + megabytes * 1_000_000, Process::RLIM_INFINITY)
        puts data.similar_items(min_overlap: 1, neighbors: 300).size
      rescue Recommendable::LimitError => e
        puts e.message
      end
    RUBY
    refusal = /the limit on address space \(ulimit\) is \d+ MB/
    expect(in_new_process(script).lines).to match([refusal, refusal, refusal, "160000\n"])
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
    expect(in_new_process(script).split.map(&:to_i)).to match([150_000, 20_001, 10, be < 400])
  end
end
