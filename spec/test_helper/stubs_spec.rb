# frozen_string_literal: true

RSpec.describe Recommendable::TestHelper do
  include Library
  include described_class

  def refusal(reason) = raise_error(Recommendable::OptionError, reason)

  on_databases :sqlite do
    before do
      library(metric: :cosine)
      ladder 3
    end

    it "stubs lists as relations with scores, with no build" do
      stub_similar_items book(1), [book(3), book(2)]
      stub_similar_users user(1), { user(3) => 0.4 }
      stub_recommended_items user(1), [book(3), book(2)]
      stub_popular_items Book, [book(2)]
      expect([book(1).similar_books.where.not(id: 0).ids, scored(user(1).similar_users)]).to eq([[3, 2], [[3, 0.4]]])
      expect([user(1).recommended_books(exclude: 3).ids, Book.popular_items.ids, book(2).similar_books.ids])
        .to eq([[2], [2], []])
      expect([book(1).similar_books(live: true, among: [2]).ids, Book.where(id: 1).popular_items.ids]).to eq([[2], []])
    end

    it "stubs a cart, or every cart" do
      stub_recommended_for Book, [book(1)]
      stub_recommended_for [book(1), book(2)], [book(3)]
      expect([[2, 1], Book.where(id: 1..2), [3]].map { Book.recommended_for(_1).ids }).to eq([[3], [3], [1]])
    end

    it "stubs what is trending and what is bought again" do
      stub_trending_items Book, [book(3)]
      stub_repeat_items user(2), [book(2), book(1)]
      expect([Book.trending_items.ids, user(2).repeat_books.ids]).to eq([[3], [2, 1]])
    end

    it "answers reads for many, and sorted scopes, from the same stubs" do
      stub_similar_items book(1), [book(3), book(2)]
      stub_recommended_items user(1), [book(3), book(2)]
      expect(Book.similar_items_for(Book.find(1, 2), limit: 1)).to eq(book(1) => [book(3)], book(2) => [])
      expect(User.recommended_items_for([user(1)], among: [2])).to eq(user(1) => [book(2)])
      expect(Book.ranked_for(user(1)).ids).to eq([3, 2, 1])
    end

    it "stubs reasons" do
      stub_explanation user(1), book(2), { book(1) => 0.4 }
      stub_trend_share user(1), book(2), 0.1
      expect([user(1).explain_recommendation(2), user(1).trend_share(2)]).to eq([{ book(1) => 0.4 }, 0.1])
      expect(user(1).explain_recommendations(Book.find(2, 3))).to eq(book(2) => { book(1) => 0.4 }, book(3) => {})
    end

    it "stubs predictions" do
      stub_predicted_ratings user(1), { book(2) => 4.5 }
      stub_likely_to_like user(1), [book(2)]
      expect([user(1).predicted_rating(book(2)), user(1).predicted_ratings([book(2)])]).to eq([4.5, { book(2) => 4.5 }])
      expect([user(1).predicted_rating(3), *[2, 3].map { user(1).likely_to_like?(_1) }]).to eq([nil, true, false])
    end

    it "stubs similarities, vectors and clusters" do
      stub_similarity book(1), book(2), 0.25
      stub_similarity user(1), user(2), 0.5
      stub_taste_vectors Book, { book(1) => [0.5] }
      stub_taste_clusters User, [[user(3), user(1)]]
      expect([book(2).similarity_to(book(1)), user(1).similarity_to(user(2))]).to eq([0.25, 0.5])
      expect([book(1).taste_vector, book(2).taste_vector, Book.taste_vectors.to_a]).to eq([[0.5], nil, [[1, [0.5]]]])
      expect([user(1).taste_cluster.prototype, user(2).taste_cluster, User.taste_clusters.map { _1.members.ids }])
        .to eq([user(3), nil, [[3, 1]]])
    end

    it "keeps the stubs of two recommenders apart" do
      recommend(as: :others)
      stub_similar_items book(1), [book(2)], by: "User.books"
      stub_similar_items book(1), [book(3)], by: :others
      expect([book(1).similar_books.ids, book(1).others.ids]).to eq([[2], [3]])
    end

    it "refuses what it cannot honour" do
      skip "the signatures refuse these first" if ENV["RBS_TEST_TARGET"]
      expect { stub_recommended_items [book(1)], [book(2)] }.to refusal(/Book records has no recommended_items/)
      expect { stub_similar_items user(1), [book(2)] }.to refusal(/this User has no similar_items/)
      expect { stub_recommended_items user(1), [user(2)] }.to refusal(/no recommender of this User has User records/)
      expect { stub_recommended_items user(1), [Book.new] }.to refusal(/must be saved/)
      expect { stub_popular_items Book, book(1) }.to refusal(/must be an Array/)
      stub_popular_items Book, [book(1)]
      expect { Book.popular_items(amnog: [1]) }.to refusal(/Did you mean :among/)
    end

    2.times do |round|
      it "forgets its stubs, round #{round}" do
        expect(book(1).similar_books).to be_empty
        stub_similar_items book(1), [book(2)]
      end
    end
  end
end
