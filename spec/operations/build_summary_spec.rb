# frozen_string_literal: true

RSpec.describe Recommendable::Operations::BuildSummary do
  include Agreement
  include Library

  on_databases :sqlite do
    def summary = described_class.new(Recommendable.recompute.first).lines

    [nil, 1..5].each do |range|
      it "speaks of no unrated rows among plain stars, with range: #{range.inspect}" do
        library(range:)
        rate random_ratings(20, 20)
        expect(summary).to include("read the scores as opinions from 1 to 5: above 2 is a like")
      end
    end

    it "says so where zeros stand for unrated rows" do
      library
      rate(random_ratings(30, 30) { [0, 0, 0, 0, 0, 1, 2, 3, 4, 5].sample(random: _1) })
      expect(summary).to include(end_with("is a like, and 0 means picked but not rated"))
    end

    it "counts single things in plain English" do
      library
      rate 1 => { 1 => 5 }
      Rating.insert_all([{ user_id: 1, book_id: 1, stars: 5 }, { user_id: 1, book_id: nil, stars: 5 }])
      expect(summary).to include(
        "read 1 rating of 1 item by 1 user, after merging 1 repeated row", "skipped 1 row: 1 with a NULL key",
        "no list for 1 item: 1 with no fan in common with any other that is like them",
        "no list for 1 user: 1 with no liked item in common with any other that is like them"
      )
    end
  end
end
