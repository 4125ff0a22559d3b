# frozen_string_literal: true

RSpec.describe Recommendable::Store::ListCache do
  include Library

  let(:cache) { described_class.new }
  let(:asked) { [] }

  # Owner 0 has no list.
  def fetch(owners, place: :here, token: "first")
    cache.fetch(place, token, owners) do |missing|
      asked << missing
      missing.map { |owner| "#{place} #{token} #{owner}" unless owner.zero? }
    end
  end

  it "asks only for the owners that it has not been told about" do
    expect(fetch([1, 0])).to eq(["here first 1", nil])
    expect(fetch([2, 0, 1])).to eq(["here first 2", nil, "here first 1"])
    fetch([0, 2])
    expect(asked).to eq([[1, 0], [2]])
  end

  it "keeps builds and stores apart" do
    lists = [{}, { token: "second" }, { place: :there }, {}].map { |whose| fetch([1], **whose) }
    expect(lists.flatten).to eq(["here first 1", "here second 1", "there first 1", "here first 1"])
  end

  it "starts again when it is full, and keeps nothing that would not fit" do
    Recommendable.config.cache_limit = 250 * described_class::SHARE
    [[1], [2], [1, 2], [3], [1], [4, 5, 6], [1, 3, 4]].each { |owners| fetch(owners) }
    expect(asked).to eq([[1], [2], [3], [1], [4, 5, 6], [4]])
  end

  on_databases do
    it "serves a new build's lists as soon as it is active" do
      library
      rate 1 => { 1 => 5, 2 => 5 }, 2 => { 3 => 5, 4 => 5 }, 3 => { 1 => 5 }
      Recommendable.recompute
      expect(user(3).recommended_books(fallback: false).ids).to eq([2])

      Rating.where(user_id: 1, book_id: 2).update_all(book_id: 4)
      Rating.where(user_id: 2, book_id: 4).update_all(book_id: 2)
      Recommendable.recompute
      expect(user(3).recommended_books(fallback: false).ids).to eq([4])
    end
  end
end
