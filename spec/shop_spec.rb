# frozen_string_literal: true

RSpec.describe "The recipe for a shop" do
  include ShopRecipe

  def order(user_id, products, days_ago, state: "complete")
    order = Order.create!(user_id:, state:)
    created_at = days_ago.days.ago
    ids = sold == :variant ? products.map { |id| 100 + id } : products
    LineItem.insert_all(ids.map { |id| { order_id: order.id, "#{sold}_id": id, created_at: } })
    order
  end

  def view(visitor_token, *products)
    time = 9.days.ago
    products.each { Event.create!(visitor_token:, name: "Viewed product", properties: { product_id: _1 }, time:) }
  end

  # Products 1 to 8 are for tea, and 11 to 18 for the garden. Only guests buy 21 and 22, which have just come out, and
  # visitors have only looked at 23 and 24. Product 8 is sold out.
  def fill
    ids = [*1..8, *11..18, *21..26]
    Category.create!(id: 1)
    Product.insert_all(ids.map { { id: _1, brand_id: (_1 - 1) / 4, category_id: (1 if [5, 8, 11, 26].include?(_1)) } })
    Variant.insert_all(ids.map { { id: 100 + _1, product_id: _1 } })
    Product.where.not(id: 8).update_all(stock: 5)
    User.insert_all((1..33).map { { id: _1 } })
    (1..32).each do |id|
      own = (id.odd? ? [*1..8] : [*11..18]).rotate(id / 2).first(6)
      own.sort.group_by { (_1 + 1) / 2 }.each_value { order(id, _1, 30 + id) }
    end
    [40, 30, 20].each { order(33, _1 == 40 ? [1, 2, 3] : [1], _1) }
    6.times { order(nil, [21, 22], 1) }
    6.times { order(nil, [1, 25], 1, state: "cart") }
    %w[a b c].each { view(_1, 23, 24, "junk", nil) }
  end

  it "takes no more than three lines for a shelf" do
    expect(ShopRecipe::SHELVES.values.map { _1.lines.size }).to have_attributes(size: 13).and all(be_between(1, 3))
  end

  shared_examples "a shop" do
    it "fills the product page" do
      similar = shelf("Customers also bought", product:)
      expect(similar.ids).to have_attributes(size: 4).and all(be_between(2, 7))
      expect(similar.map(&:brand_id).tally.values).to eq([2, 2])
      expect(shelf("Frequently bought together", product:).first.id).to eq(2)
      expect(shelf("The cart", cart: order(nil, [13], 0, state: "cart")).ids)
        .to start_with(14).and have_attributes(size: 4)
    end

    it "fills the home page" do
      expect(shelf("For you", user:).ids).to include(4).and satisfy { (_1 & [1, 2, 3, 8]).empty? }
      expect(shelf("Trending").ids.first(2)).to eq([21, 22])
      expect(shelf("Buy again", user:).ids).to start_with(1).and contain_exactly(1, 2, 3)
      expect(shelf("Because you bought", user:).ids).to match_array(4..7)
      expect(shelf("A featured product", user:, featured: Product.find(5)).map(&:id))
        .to start_with(5).and satisfy { _1.uniq.size == 10 }
      expect(shelf("A category page", user:, category: Category.first).ids).to match([be < 9, be < 9, 11, 26])
    end

    it "mails everyone their own list" do
      sent = {}
      letter = Struct.new(:user, :products) { define_method(:deliver_later) { sent[user] = products } }
      stub_const("PicksMailer", Class.new { define_singleton_method(:weekly) { |*arguments| letter.new(*arguments) } })
      shelf("A weekly email")
      expect(sent).to eq(User.all.index_with { _1.recommended_products.first(4) })
    end

    it "counts clicks" do
      subscriber = shelf("Recording what was shown")
      4.times { shelf("Customers also bought", product:).load }
      shelf("Recording clicks", product:, params: { list: "similar_items" })
      expect(shelf("The click rate")).to eq(0.25)
      expect(Event.find_by(name: "Shown similar_items").properties)
        .to match("keys" => have_attributes(size: 4), "build" => Recommendable.cache_version(User))
    ensure
      ActiveSupport::Notifications.unsubscribe(subscriber)
    end

    it "learns from guests' orders" do
      expect([21, 25].map { |id| Product.find(id).similar_products.ids }).to eq([[22], []])
    end

    it "has nothing bought to go by for a new customer" do
      expect(shelf("Because you bought", user: User.create!(id: 34))).to be_nil
    end
  end

  on_databases do
    before do
      shop_tables
      shop_models
      learn_from_views if views
      fill
      Recommendable.recompute
    end

    let(:user) { User.find(33) }
    let(:product) { Product.find(1) }

    context "with orders alone" do
      let(:sold) { :product }
      let(:views) { false }

      it_behaves_like "a shop"
    end

    context "with variants and views" do
      let(:sold) { :variant }
      let(:views) { true }

      it_behaves_like "a shop"

      it "learns from guests and from views, and lists no guest" do
        expect([21, 23, 25].map { Product.find(_1).similar_products.ids }).to eq([[22], [24], []])
        expect([21, 23].map { Product.find(_1).similar_products(live: true).ids }).to eq([[22], [24]])
        expect(User.find(1).similar_users.limit(nil).ids).to be_any.and all(be_odd)
        expect(Recommendable::Operations::StatusReport.all.join).to include("by 33 users and 9 guests")
      end

      it "takes a view into account at once" do
        user.events.create!(name: "Viewed product", properties: { product_id: "23" }, time: Time.now)
        expect(user.recommended_products(fallback: false).ids).to include(24).and satisfy { _1.exclude?(23) }
      end

      it "does not offer a product that was only viewed to be bought again" do
        user.events.create!(name: "Viewed product", properties: { product_id: "23" }, time: Time.now)
        expect(shelf("Buy again", user:).ids).to contain_exactly(1, 2, 3)
      end
    end
  end
end
