# frozen_string_literal: true

RSpec.describe "algorithm: :friends_of_friends" do
  include Library

  # 1 follows 2, 3 and 4. All of them follow 5, and two follow 6.
  let(:graph) { { 1 => [1, 2, 3, 4], 2 => [1, 3, 5, 5, 6], 3 => [5, 6, 7], 4 => [5], 8 => [9], 9 => [9] } }

  def follow(graph)
    add User, graph.flatten(2)
    Follow.insert_all(graph.flat_map { |user_id, ids| ids.map { { user_id:, followee_id: _1 } } })
  end

  def suggested(id, **request) = scored(user(id).recommended_followees(**request), :recommendation_score)

  it "counts the same for a Dataset" do
    data = Recommendable::Dataset.new(graph.flat_map { |id, ids| [id].product(ids) })
    model = data.fit(algorithm: :friends_of_friends)
    expect(model.recommend(1, fallback: false)).to eq([[5, 3.0], [6, 2.0], [7, 1.0]])
    expect(model.explain(1, 6)).to eq(2 => 1.0, 3 => 1.0)
    expect(model.recommend(4).map(&:first)).not_to include(4, 5)
  end

  on_databases do
    def network(**options)
      table :users, hidden: :boolean
      table :follows, user_id: :bigint, followee_id: :bigint
      model(:Follow) { belongs_to :followee, class_name: "User" }
      model :User do
        default_scope { where(hidden: nil) }
        has_many :follows
        acts_as_recommendable :followees, through: :follows, algorithm: :friends_of_friends, **options
      end
      follow graph
    end

    it "counts friends with no build, leaving out oneself and those followed" do
      network
      expect(suggested(1)).to eq([[5, 3], [6, 2], [7, 1]])
      expect(user(1).explain_recommendation(user(6))).to eq(user(2) => 1, user(3) => 1)
      expect([suggested(8), user(1).explain_recommendation(user(9))]).to eq([[], {}])
      expect(User.recommended_for([user(3), 4]).ids).to eq([5, 6, 7])
    end

    it "follows the rows, and fills up from the build" do
      network
      Recommendable.recompute
      follow 4 => [10], 3 => [10], 2 => [10], 1 => [5]
      expect(suggested(1)).to eq([[10, 3], [6, 2], [7, 1], [9, 0]])
      User.where(id: 2).update_all(hidden: true)
      User.where(id: 4).delete_all
      expect(suggested(1, fallback: false)).to eq([[6, 1], [7, 1], [10, 1]])
    end

    it "takes the usual requests, and keeps blocked people out of lists and reasons" do
      network(candidates: ->(_) { User.where.not(id: [3, 7]) })
      expect(suggested(1)).to eq([[5, 3], [6, 2], [8, 0], [9, 0]])
      expect([suggested(1, exclude: [5], fallback: false), suggested(1, among: User.where(id: 6))]).to all(eq([[6, 2]]))
      expect(user(1).explain_recommendation(6).keys).to eq([user(2)])
    end

    it "names nobody whom fewer friends follow than min_overlap:" do
      network(min_overlap: 2)
      expect([suggested(1), user(1).explain_recommendation(7)]).to eq([[[5, 3], [6, 2]], {}])
    end

    it "counts in a polymorphic table of string ids" do
      table :users
      table :likes, user_id: :bigint, thing_id: :string, thing_type: :string
      model(:Like) { belongs_to :thing, polymorphic: true }
      model(:User) { has_many :likes }.has_many :followees, through: :likes, source: :thing, source_type: "User"
      User.acts_as_recommendable :followees, algorithm: :friends_of_friends
      add User, 1..4
      likes = [[1, 2, "User"], [2, 3, "User"], [2, 4, "Book"]]
      Like.insert_all(likes.map { %i[user_id thing_id thing_type].zip(_1).to_h })
      expect([suggested(1), user(1).explain_recommendation(3).keys]).to eq([[[3, 1]], [user(2)]])
    end

    it "counts every friend of someone who follows many, in a few queries" do
      network
      follow 20 => [*100..799], **(100..799).index_with([5])
      Recommendable.recompute
      suggested(1)
      expect(queries { expect(suggested(20, fallback: false)).to eq([[5, 700]]) }.size).to be <= 5
    end

    it "can be evaluated" do
      network
      follow((10..40).index_with { |id| (10..40).select { _1 != id && _1 % 3 == id % 3 } })
      result = Recommendable.evaluate(User)
      expect(result).to have_attributes(algorithm: :friends_of_friends, ndcg: be > 2 * result.baseline.ndcg)
    end

    it "needs users who are their own items" do
      library(algorithm: :friends_of_friends)
      expect { Recommendable.recompute }.to raise_error(Recommendable::OptionError, /association from User to User/)
    end
  end
end
