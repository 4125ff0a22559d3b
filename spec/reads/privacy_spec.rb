# frozen_string_literal: true

RSpec.describe "No list rests on one person" do
  include Agreement
  include Library

  # User 900 alone has books 900 to 905, and shares book 1 with others.
  let(:ratings) { grouped_ratings(groups: 2, users: 40, books: 20).merge(900 => [1, *900..905].index_with(5)) }
  let(:secrets) { [*901..905] }

  %i[ridge item_knn user_knn als svd].each do |algorithm|
    it "recommends nothing of theirs by #{algorithm}, to someone who has one or two of their items" do
      model = Recommendable::Dataset.new(Library.rows(ratings)).fit(algorithm:)
      [[900], [900, 1]].each do |items|
        expect(model.recommend_for(items, limit: 100, fallback: false).map(&:first) & secrets).to be_empty
      end
    end
  end

  it "predicts the same for an item whatever its one rater said, and whatever else they like" do
    predictions = [[1, 5], [5, 1]].map do |first, second|
      rows = Library.rows(ratings.merge(900 => { 1 => 5, 900 => first, 901 => second }))
      Recommendable::Dataset.new(rows).fit.predict_all(1, [900, 901])
    end
    expect(predictions.map(&:uniq)).to all(have_attributes(size: 1))
  end

  { "ml-latest-small/ratings.csv" => :explicit, "lastfm-2k/ratings.csv.gz" => :implicit }.each do |file, feedback|
    it "says nothing about the items of #{file} that have one rater" do
      path = public_data(file)
      text = path.end_with?(".gz") ? Zlib.gunzip(File.binread(path)) : File.read(path)
      lonely = text.lines.drop(1).map { _1.split(",")[1].to_i }.tally.select { |_, count| count == 1 }.keys
      data = Recommendable::Dataset.read(path, feedback:)
      lists = data.similar_items
      model = data.fit
      svd = data.svd(factors: 16)

      expect(lonely.size).to be > 3000
      expect(lonely.flat_map { lists[_1] + model.recommend_for([_1], fallback: false) }).to be_empty
      expect(lonely.filter_map { svd.item_vector(_1) }).to be_empty
    end
  end

  on_databases do
    %i[native sql].each do |engine|
      it "gives their item no neighbors, and its next buyer no likeness to them, with the #{engine} engine" do
        library(min_overlap: nil, engine:)
        rate ratings.merge(901 => { 900 => 5 })
        Recommendable.recompute
        [false, true].each do |live|
          expect([book(901).similar_books(live:), user(901).similar_users(live:)]).to all(be_empty)
          expect(book(1).similar_books(live:).limit(100).ids).to be_any.and all(be < 900)
        end
        expect([book(901).similarity_to(902), user(901).similarity_to(900)]).to eq([0, 0])
        expect(user(901).recommended_books(fallback: false)).to be_empty
        expect(user(901).explain_recommendation(902)).to be_empty
      end

      it "says how many records have no list and why, with the #{engine} engine" do
        library(min_overlap: nil, engine:)
        rate 1 => { 1 => 5, 2 => 5, 3 => 5 }, 2 => { 1 => 5, 2 => 5, 4 => 5 }, 3 => { 4 => 5 }
        add Book, [9]
        Recommendable.recompute
        expect(status).to include(
          "similar_items: 2 lists\n  no list for 3 items: 1 with no ratings, 1 with fewer ratings than " \
          "min_overlap: 2, 1 with fewer than 2 fans in common with any other that is like them",
          "no list for 1 user: 1 with fewer ratings"
        )
      end
    end

    it "gives their item no vector and no cluster" do
      library(min_overlap: nil, vectors: true, clusters: 3, factors: 16)
      rate ratings.merge(901 => { 900 => 5 })
      Recommendable.recompute
      expect([book(901), user(901)].flat_map { [_1.taste_vector, _1.taste_cluster] }).to all(be_nil)
      expect(Book.taste_clusters.flat_map { _1.members.ids }).to match_array([*1..20, 900])
    end
  end
end
