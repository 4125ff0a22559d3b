# frozen_string_literal: true

RSpec.describe "Vectors, clusters and prototypes" do
  include Agreement
  include Library

  let(:ratings) { grouped_ratings(groups: 4, users: 200, books: 60) }
  let(:data) { Recommendable::Dataset.new(Library.rows(ratings)) }

  def dot(one, other) = one.zip(other).sum { _1 * _2 }

  def unit(vector) = vector.map { _1 / Math.sqrt(dot(vector, vector)) }

  it "gives back the ratings at full rank, and zeros beyond it" do
    svd = Recommendable::Dataset.new(Library.rows(Library::CLASSIC)).svd(factors: 6, min_overlap: 1)
    sizes = svd.singular_values
    expect(sizes.last(2)).to eq([0, 0])
    Library::CLASSIC.keys.product([*1..6]) do |user, item|
      rebuilt = dot(svd.user_vector(user), svd.item_vector(item).zip(sizes.first(4)).map { _2 ? _1 / _2 : 0 })
      expect(rebuilt).to be_within(1e-3).of(Library::CLASSIC[user].fetch(item, 0))
    end
    expect(svd.item_vector(404)).to be_nil
  end

  it "finds the groups, with the member nearest each centre as its prototype" do
    svd = data.svd(factors: 8)
    clusters = svd.user_clusters(4)
    expect(clusters.map { |cluster| cluster.members.map { _1 % 4 }.uniq }).to match_array([[0], [1], [2], [3]])
    distances = clusters.map do |cluster|
      vectors = cluster.members.map { unit(svd.user_vector(_1)) }
      centre = vectors.transpose.map { _1.sum / _1.size }
      vectors.map { |vector| vector.zip(centre).sum { (_1 - _2)**2 } }
    end
    expect(distances.map(&:first)).to eq(distances.map(&:min))
    expect(clusters.inertia).to be_within(1e-2).of(distances.sum(&:sum))
    expect(clusters.of(clusters.first.prototype)).to be(clusters.first)
  end

  it "depends on the seed, and not on the threads" do
    runs = [[1, 1], [3, 1], [3, 2]].map do |threads, seed|
      Recommendable.config.threads = threads
      data.svd(factors: 20).item_clusters(9, seed:).map(&:members)
    end
    expect(runs.map { _1 == runs.first }).to eq([true, true, false])
  end

  it "copes with no ratings, one rating, copies and huge scores" do
    { [] => 0, [[1, 1, 5]] => 1, [[1, 1, 0]] => 0, [1, 2, 3].map { [_1, 1, 1e30] } => 1 }.each do |rows, count|
      data = Recommendable::Dataset.new(rows)
      expect(data.svd(min_overlap: 1).user_clusters(5).size).to eq(count)
      expect(data.svd.singular_values).to all(be_finite)
      expect(data.fit(algorithm: :svd, prototypes: 1, selection: :clusters).recommend(1)).to eq([])
      lists = %i[partitioned exact].map { |search| data.similar_users(search:, min_overlap: 1).to_a }
      expect(lists.first).to eq(lists.last)
    end
  end

  it "gives no vector to what its factors do not reach, and refuses scores that overflow them" do
    apart = Recommendable::Dataset.new(Library.rows(ratings) + [[900, 900, 5], [900, 901, 5]])
    svd = apart.svd(factors: 4, min_overlap: 1)
    expect([svd.item_vector(900), svd.user_vector(900)]).to eq([nil, nil])
    expect { Recommendable::Dataset.new([[1, 1, 1e45]]).svd }.to raise_error(Recommendable::LimitError, /too large/)
  end

  it "recommends by :svd, with shares that add up" do
    model = data.fit(algorithm: :svd, factors: 16)
    item, score = model.recommend(1).first
    expect([item % 4, model.explain(1, item).values.sum]).to match([1, be_within(1e-4).of(score)])
  end

  it "builds from prototypes, and shows what that costs" do
    result = Recommendable.evaluate(data, prototypes: 8, selection: :clusters)
    expect(result.all_users.ndcg).to eq(Recommendable.evaluate(data).ndcg)
    expect(result.ndcg).to be_between(result.baseline.ndcg, result.all_users.ndcg)
    expect(result.to_s).to include("from all users")
    lists = data.similar_items(prototypes: 1, metric: :jaccard, min_overlap: 1)
    expect(lists.flat_map { |_, list| list.map(&:last) }.uniq).to eq([1])
    expect([data.similar_users(prototypes: 1), data.fit(prototypes: 1).popular_items(limit: 99)].map(&:size))
      .to eq([200, 60])
  end

  describe "search: :partitioned" do
    let(:data) { Recommendable::Dataset.new(Library.rows(grouped_ratings(groups: 8, users: 3000, books: 160))) }

    it "lists true scores, and as many of the true best as it says" do
      exact, found = %i[exact partitioned].zip([3000, 10]).map { data.similar_users(search: _1, neighbors: _2) }
      recalls = (1..3000).step(3).map do |id|
        expect(found[id] - exact[id]).to be_empty
        (found[id] & exact[id].first(10)).size / 10.0
      end
      expect([exact.search, found.search, found.recall]).to match([:exact, :partitioned, be_between(0.9, 1)])
      expect(recalls.sum / recalls.size).to be_within(0.02).of(found.recall)
    end

    it "widens until it reaches the recall asked for" do
      data = Recommendable::Dataset.new(Library.rows(random_ratings(2000, 40)))
      recalls = [0.3, 0.95].map { data.similar_users(search: :partitioned, recall: _1).recall }
      expect(recalls).to match([be_between(0.3, 0.8), be_between(0.95, 1)])
    end

    it "stays exact where that is less work" do
      tail = Recommendable::Dataset.new((1..3000).flat_map { [[_1, _1 % 997], [_1, 1000 + _1 % 1009]] })
      expect([tail.similar_users(search: :partitioned), data.similar_users].map(&:search)).to eq(%i[exact exact])
    end
  end

  on_databases do
    it "stores vectors and clusters for both sides" do
      library(vectors: true, clusters: 4, factors: 16)
      rate ratings
      svd = data.svd(factors: 16)
      Recommendable.recompute
      expect([book(1).taste_vector, user(1).taste_vector]).to eq([svd.item_vector(1), svd.user_vector(1)])
      expect(User.taste_clusters.map { _1.members.ids }).to eq(svd.user_clusters(4).map(&:members))

      cluster = book(1).taste_cluster
      expect([cluster.members.count, cluster.members.where(id: ..9).ids.sort]).to eq([15, [1, 5, 9]])
      prototype, runner_up = cluster.members.to_a
      expect([cluster.prototype, prototype.similar_score]).to match([prototype, be_between(0.5, 1)])
      prototype.delete
      expect(runner_up.taste_cluster.prototype).to eq(runner_up)
      expect(Book.taste_vectors.to_h).to eq(Book.ids.index_with { svd.item_vector(_1) })
    end

    it "has none for a record that is newer than the build, and says what to add for any" do
      library(clusters: 2)
      rate ratings
      expect([book(1).taste_cluster, Book.taste_clusters]).to eq([nil, []])
      Recommendable.recompute
      expect([Book.create!(id: 99).taste_cluster, Book.new.taste_cluster]).to eq([nil, nil])
      expect { book(1).taste_vector }.to raise_error(Recommendable::OptionError, /Add vectors: true/)
    end

    it "serves everyone from a build of prototypes, and says which search ran" do
      library(prototypes: 40, search: :partitioned, algorithm: :svd, factors: 16)
      rate ratings
      build = Recommendable.recompute.first
      expect(build.searches[:similar_users]).to match(search: "partitioned", recall: be_between(0.9, 1))
      expect(status).to match(/200 lists, by a partitioned search with \d+% recall/)
      expect((1..20).count { (user(_1).recommended_books.first.id - _1) % 4 == 0 }).to be >= 18
    end
  end
end
