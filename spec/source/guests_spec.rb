# frozen_string_literal: true

RSpec.describe "Rows beside a user's own ratings" do
  include Library
  include Orders

  def refusal(reason) = raise_error(Recommendable::OptionError, reason)

  on_databases do
    context "with guests" do
      # Guests' orders have the same ids as the customers, who are other people.
      before do
        shop
        guests = (1..4).flat_map { |day| [1, 2].map { [nil, _1, 1, Time.utc(2024, 1, day)] } }
        buy guests + (1..3).flat_map { |id| [2, 3, 10 + id].map { [id, _1, 1, Time.utc(2024, 2, id)] } }
        Customer.create!(id: 9)
      end

      it "learns from them as from users, but only if told how to tell them apart" do
        Recommendable.recompute
        expect(Product.find(1).similar_products).to be_empty
        sell(guests: :order_id, metric: :cosine)
        build = Recommendable.recompute.first
        expect(build.counts).to include(users: 4, guests: 4, ratings: 17, null_key: 0)
        expect(scored(Product.find(1).similar_products)).to list({ 2 => 4 / Math.sqrt(4 * 7) })
        expect(Product.recommended_for([1], fallback: false).ids).to eq([2])
      end

      it "gives the same lists live, and puts no guest in a list or a cluster" do
        sell(guests: :order_id, clusters: 2, min_overlap: 1)
        Recommendable.recompute
        [Product.find(2).method(:similar_products), Customer.find(1).method(:similar_users)].each do |read|
          expect(scored(read.call(live: true))).to be_any.and list(scored(read.call))
        end
        expect(store.lists.page(:similar_users).keys).to eq(%w[1 2 3])
        expect(Customer.taste_clusters.flat_map { _1.members.ids }).to match_array(1..3)
      end

      it "refuses a wrong column, and the SQL engine" do
        expect { sell(guests: :order_id, engine: :sql) }.to refusal(/engine: :sql does not go with guests:/)
        sell(guests: :order)
        expect { Recommendable.recompute }.to refusal(/no column "order". Did you mean "order_id"/)
      end

      it "says how to write a scope that is meant for another table" do
        connection.add_column :orders, :state, :string, default: "complete"
        Order.reset_column_information
        sell(scope: -> { where(state: "complete") })
        expect { Recommendable.recompute }.to refusal(/line_items, which has no column "state". Write where\(orders: /)
        sell(scope: -> { where(orders: { state: "complete" }) })
        expect(Recommendable.recompute.first.ratings).to eq(9)

        [-> { where(state: "complete") }, -> { where(orders: { state: "complete" }) }].each do |scope|
          Order.acts_as_recommendable(:products, through: :line_items, scope:)
          expect { Recommendable.recompute(Order) }.to refusal(/Write joins\(:order\).where\(orders: \{ state:/)
        end
      end
    end

    context "with books that a user is not interested in" do
      # Book 1 goes with 2 and with 3 alike, and 3 goes with 4.
      before do
        library
        table :dismissals, user_id: :bigint, book_id: :bigint
        model(:Dismissal) { belongs_to :book }
        User.has_many :dismissals
        User.has_many :dismissed_books, through: :dismissals, source: :book
        User.acts_as_recommendable(:books, score: :stars) { dislikes :dismissed_books }
        { [1, 2] => 10, [1, 3] => 20, [3, 4] => 30, [2, 5] => 40 }.each do |books, first|
          rate((first..first + 3).index_with { books.index_with(5).merge(9 => 1) })
        end
        rate 7 => { 1 => 5, 6 => 4 }
        Recommendable.recompute
      end

      it "never shows them again" do
        add Book, [50]
        [2, 6, 50].each { Dismissal.create!(user_id: 7, book_id: _1) }
        lists = [user(7).recommended_books, user(7).recommended_books(include_seen: true, among: Book.all)]
        expect(lists.map { _1.ids & [2, 3, 6, 50] }).to all(eq([3]))
        expect(Book.where(id: [2, 4]).ranked_for(user(7)).ids).to eq([4, 2])
      end

      it "counts them against their neighbors, and keeps predictions" do
        before = [user(7).predicted_rating(3), user(7).recommended_books.to_h { [_1.id, _1.recommendation_score] }]
        Dismissal.create!(user_id: 7, book_id: 4)
        expect(scored(user(7).recommended_books.limit(2), :recommendation_score))
          .to match([[2, before.last[2]], [3, be < before.last[3]]])
        expect(user(7).explain_recommendation(3)).to match(book(1) => be_positive, book(4) => be_negative)
        expect(user(7).predicted_rating(3)).to eq(before.first).and be_a(Float)
      end
    end

    it "names a foreign key that a join lacks" do
      library
      { user_id: :reader_id, book_id: :volume_id }.each do |column, renamed|
        connection.rename_column :ratings, column, renamed
        Rating.reset_column_information
        recommend
        expect { Recommendable.recompute }.to refusal(/ratings has no column "#{column}" to join by.*foreign_key/)
        connection.rename_column :ratings, renamed, column
      end
      model(:Rating)
      model(:User) { has_many :ratings }
      recommend
      expect { Recommendable.recompute }.to refusal(/source association/)
    end

    it "lets a second macro rank the users of a book, and leaves the first its names" do
      library(metric: :cosine)
      ladder 4
      Book.acts_as_recommendable :users, through: :ratings, build: :recommendations, min_overlap: 1
      Recommendable.recompute
      expect([book(1).similar_books.ids, user(4).similar_users.ids]).to eq([[2, 3, 4], [3, 2, 1]])
      expect([book(4).recommended_users.first.id, book(1).similarity_to(book(2))]).to match([3, be_positive])
    end
  end
end
