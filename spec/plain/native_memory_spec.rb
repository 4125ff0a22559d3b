# frozen_string_literal: true

require "objspace"
require "open3"

RSpec.describe "Native memory" do
  # As lists, these are 400 of 100 entries, and an entry takes 8 bytes.
  let(:dataset) { Recommendable::Dataset.new((0...400).to_a.product((0...100).to_a)).native }
  let(:bytes_of_lists) { 400 * 100 * 8 }

  def without_collection
    GC.start
    GC.disable
    yield
  ensure
    GC.enable
  end

  it "counts toward an object's size until it is released" do
    lists = dataset.to_lists(0)
    expect(ObjectSpace.memsize_of(lists)).to be > bytes_of_lists

    lists.release
    expect(ObjectSpace.memsize_of(lists)).to be < 1000
  end

  it "counts toward the next collection until it is released" do
    dataset
    without_collection do
      before = GC.stat(:malloc_increase_bytes)
      lists = dataset.to_lists(0)
      expect(GC.stat(:malloc_increase_bytes) - before).to be > bytes_of_lists

      lists.release
      expect(GC.stat(:malloc_increase_bytes) - before).to be < bytes_of_lists / 4
    end
  end

  # A process of its own, since the collector's thresholds depend on all that came before.
  it "makes the collector free results that were discarded" do
    script = <<~RUBY
      rows = (0...4).to_a.product((0...4000).to_a).select { |user, item| (user + item).even? }
      dataset = Recommendable::Dataset.new(rows)
      GC.start
      alive = Array.new(30) do
        dataset.similar_items(min_overlap: 1, neighbors: 400)
        ObjectSpace.each_object(Recommendable::Native::Lists).count
      end
      puts alive.max
    RUBY
    lib = "#{App::ROOT}/lib"
    output, status = Open3.capture2e(RbConfig.ruby, "-I", lib, "-r", "recommendable", "-e", script)

    expect(status).to be_success, output
    expect(Integer(output)).to be < 12
  end
end
