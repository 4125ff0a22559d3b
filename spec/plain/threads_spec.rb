# frozen_string_literal: true

require "timeout"

RSpec.describe "Long work in the core" do
  # Each user shares an item with a tenth of the others, which makes for many pairs from few ratings.
  # A single item that all share would not do, since the core takes a shortcut for that.
  def crowd(users)
    Recommendable::Dataset.new((1..users).flat_map { |user| [[user, -(user % 10)], [user, user]] })
  end

  def native_threads = Dir.children("/proc/self/task").size

  it "lets other Ruby threads run, and stops on Ctrl-C" do
    dataset = crowd(400_000)
    previous = trap("INT", "DEFAULT")
    sender = Thread.new do
      sleep 0.3
      Process.kill("INT", Process.pid)
    end
    expect { dataset.similar_users(min_overlap: 1) }.to raise_error(Interrupt)
  ensure
    sender.kill.join
    trap("INT", previous)
  end

  it "ends its threads after a timeout", if: File.directory?("/proc/self/task") do
    dataset = crowd(400_000)
    before = native_threads + 1 # Timeout may keep one
    expect { Timeout.timeout(0.3) { dataset.similar_users(min_overlap: 1) } }.to raise_error(Timeout::Error)
    Timeout.timeout(5) { sleep 0.01 while native_threads > before }
  end

  it "loses no work to a signal that is handled" do
    dataset = crowd(20_000)
    signals = 0
    previous = trap("USR1") { signals += 1 }
    sender = Thread.new { loop { sleep(0.01) if Process.kill("USR1", Process.pid) } }
    expect(dataset.similar_users(min_overlap: 1).size).to eq(20_000)
    expect(signals).to be_positive
  ensure
    sender.kill.join
    trap("USR1", previous)
  end

  it "works in a forked child" do
    dataset = crowd(200)
    expected = dataset.similar_users(min_overlap: 1)[1]
    child = fork { exit!(Timeout.timeout(20) { dataset.similar_users(min_overlap: 1)[1] } == expected) }
    expect(Process.wait2(child).last).to be_success
  end

  it "gives the same lists with any number of threads and any instruction set" do
    random = Random.new(1)
    dataset = Recommendable::Dataset.new(Array.new(20_000) { [random.rand(500), random.rand(300), random.rand(1..5)] })
    results = [1, 4].product(Recommendable::Native.simd_paths).map do |threads, simd|
      Recommendable.config.threads = threads
      Recommendable.config.simd = simd
      dataset.similar_items.to_h
    end
    expect(results.uniq.map(&:size)).to eq([300])
  end
end
