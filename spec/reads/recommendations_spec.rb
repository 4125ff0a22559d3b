# frozen_string_literal: true

RSpec.describe "Recommendations" do
  include Library

  # Books 1 to 6 are comedies and 11 to 16 horror. Each fan skips one of their six, and pans one of the others.
  def two_camps
    { 1 => 11, 11 => 1 }.each do |own, other|
      rate((0..11).to_h do |fan|
        [(own * 100) + fan, { **((own..own + 5).to_a - [own + (fan % 6)]).index_with(5), other + (fan % 6) => 1 }]
      end)
    end
    Book.where(id: 11..).update_all(genre: "horror")
  end

  on_databases do
    %i[ridge item_knn user_knn als].each do |algorithm|
      context "with #{algorithm}" do
        before do
          library(algorithm:)
          two_camps
          Recommendable.recompute
        end

        it "gives a user who is newer than the build personal results, and reasons that add up" do
          rate 7 => { 11 => 5, 12 => 4 }
          best = user(7).recommended_books.first(4)
          reasons = user(7).explain_recommendation(best.first)
          expect(best.map(&:id)).to match_array(13..16)
          expect(reasons.keys.map(&:id)).to eq([11, 12])
          expect(reasons.values.sum).to be_within(1e-4).of(best.first.recommendation_score).and be_positive
        end

        it "puts comedies first for someone who pans horror" do
          rate 7 => { 11 => 1, 12 => 1, 13 => 1, 1 => 5, 2 => 5, 3 => 5 }
          expect(user(7).recommended_books.first(3).map(&:id)).to match_array(4..6)
        end

        it "promotes nothing on dislikes" do
          rate 7 => { 11 => 1, 12 => 1 }
          expect(user(7).recommended_books(fallback: false)).to be_empty
        end

        it "scores as a Dataset does" do
          rate 7 => { 1 => 5, 2 => 3, 11 => 4, 12 => 1 }
          Recommendable.recompute
          model = Recommendable::Dataset.new(Rating.pluck(:user_id, :book_id, :stars)).fit(algorithm:, min_overlap: 1)
          expect(scored(user(7).recommended_books, :recommendation_score)).to eq(model.recommend(7))
          expect(user(7).predicted_rating(book(3))).to eq(model.predict(7, 3))
        end
      end
    end

    context "with 30 books" do
      before do
        library
        ladder 30
        rate 77 => (1..10).index_with(5)
        Recommendable.recompute
      end

      it "fills the limit with unseen books, and drops one as soon as it is rated" do
        expect(user(77).recommended_books.ids).to match_array(11..20)
        rate 77 => { 11 => 5, 12 => nil }
        expect(user(77).recommended_items.ids).to match_array(13..22)
      end

      it "reads in four queries, and in three once it has the lists" do
        reader = user(77)
        Book.popular_items.load
        expect(Array.new(2) { queries { reader.recommended_books.to_a }.size }).to eq([4, 3])
      end

      it "includes seen books on request" do
        expect(user(77).recommended_books(include_seen: true).ids).to include(1, 2, 3)
      end

      it "excludes ids, records and relations" do
        relations = [Book.where(id: 11..12), Rating.where(book_id: 11..12).select(:book_id)]
        [[11, "12"], [book(11), book(12)], *relations].each do |exclude|
          expect(user(77).recommended_books(exclude:).ids).to match_array(13..22)
        end
        expect(user(77).recommended_books(exclude: book(11)).ids).to match_array(12..21)
      end

      it "ranks among ids and any relation" do
        [[29, 25, 1], Book.where(id: [1, 25, 29]), Book.where(id: [25, 29, 30]).order(:id).limit(2)].each do |among|
          expect(user(77).recommended_books(among:).ids).to eq([25, 29])
        end
        expect([[], Book.none].map { user(77).recommended_books(among: _1).ids }).to all(be_empty)
      end

      it "gives a cold user popular books, scored 0" do
        expect(scored(User.create!(id: 78).recommended_books, :recommendation_score)).to eq((1..10).map { [_1, 0.0] })
        expect([User.new.recommended_books.ids, user(78).recommended_books(fallback: false).ids]).to eq([[*1..10], []])
        expect(user(78).explain_recommendation(book(1))).to eq({})
      end

      it "recommends for a cart as for a user with the same books" do
        expect(Book.recommended_for(Book.where(id: 1..10)).ids).to eq(user(77).recommended_books.ids)
        expect(Book.where(id: 20..).recommended_for([*1..10], exclude: 20).first.id).to eq(21)
      end

      it "carries the score through a chained relation" do
        list = user(77).recommended_books
        expect(list.where.not(id: 0).pluck(:id, :recommendation_score)).to list(scored(list, :recommendation_score))
      end

      it "follows a new build at once" do
        expect(Book.popular_items.first.id).to eq(1)
        Rating.where(book_id: 1).delete_all
        Recommendable.recompute
        expect(Book.popular_items.first.id).to eq(2)
      end
    end

    it "finds the only horror title however far down it stands" do
      library(neighbors: 5)
      rate 1 => (1..2600).index_with(5), 2 => (1..2599).index_with(5), 3 => { 1 => 5 }
      Book.where(id: 2600).update_all(genre: "horror")
      Recommendable.recompute
      Book.create!(id: 9000, genre: "horror")
      expect(user(3).recommended_books.where(genre: "horror").ids).to eq([2600])
      expect(user(3).recommended_books(among: Book.where(genre: "horror")).ids).to eq([2600, 9000])
      expect(user(3).recommended_books(among: Book.where(id: 3..)).first(2).map(&:id)).to eq([3, 4])
      add Book, 3000..5100
      expect(user(3).recommended_books(among: Book.where(id: 2599..)).first(3).map(&:id)).to eq([2599, 2600, 3000])
    end

    it "ranks popular books by what their ratings say, and with no scores by count" do
      library
      rate((1..20).index_with { { 1 => 2, 2 => (5 if _1 > 2), 3 => (5 if _1 == 1) }.compact })
      Recommendable.recompute
      expect(Book.popular_items.ids).to eq([2, 3, 1])
      recommend(score: nil)
      Recommendable.recompute
      expect(scored(Book.popular_items, :recommendation_score)).to eq([[1, 20], [2, 18], [3, 1]])
    end

    it "predicts ratings from the user's current ones" do
      library
      two_camps
      add User, [7]
      expect([user(7).predicted_rating(book(1)), user(7).likely_to_like?(book(1)), user(7).recommended_books.to_a])
        .to eq([nil, false, []])
      Recommendable.recompute
      expect([user(7).predicted_rating(book(1)), user(7).predicted_rating(Book.create!(id: 50))])
        .to all(be_within(0.3).of(4.33))

      rate 7 => { 11 => 1, 12 => 1, 13 => 1, 14 => 1, 1 => 5, 2 => 5, 3 => 5 }
      expect(user(7).predicted_ratings([book(6), book(16)]))
        .to match(book(6) => be_between(4, 5), book(16) => be_between(1, 3))
      expect([6, 16].map { user(7).likely_to_like?(book(_1)) }).to eq([true, false])
    end

    it "refuses to predict amounts" do
      library(feedback: :implicit)
      expect { User.new.predicted_rating(1) }
        .to raise_error(Recommendable::OptionError, /need scores that are opinions/)
    end

    it "works with no ratings, one user and one item" do
      library
      [{}, { 1 => { 1 => 5 } }].each do |ratings|
        rate ratings
        Recommendable.recompute
        expect([User.new.recommended_books.ids, User.new.predicted_rating(1)])
          .to eq(ratings.empty? ? [[], nil] : [[1], 5])
      end
    end

    it "evaluates at random or by time, and leaves the build alone" do
      library
      two_camps
      Rating.find_each { _1.update_columns(updated_at: Time.utc(2024) + (_1.user_id == 100 ? 1.day : 0)) }
      builds = Recommendable.recompute
      result = Recommendable.evaluate(User, :books, split: :random, k: 3, relevant: :liked)
      expect([result.ndcg, -result.rmse]).to match([be > result.baseline.ndcg, be > -result.baseline.rmse])
      expect(Recommendable.evaluate(split: :time, holdout: 0.1).users).to eq(1)
      expect(Recommendable.status).to eq(builds)
    end
  end
end
