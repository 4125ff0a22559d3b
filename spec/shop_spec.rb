# frozen_string_literal: true

RSpec.describe "The recipe for a shop" do
  include ShopRecipe

  def order(user_id, products, days_ago, state: "complete")
    order = Order.create!(user_id:, state:)
    created_at = days_ago.days.ago
    LineItem.insert_all(products.map { { order_id: order.id, variant_id: 100 + _1, quantity: 1, created_at: } })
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
    StockItem.insert_all(ids.map { { variant_id: 100 + _1, count_on_hand: _1 == 8 ? 0 : 5 } })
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

  on_databases do
    before do
      shop_tables
      shop_models
      fill
      Recommendable.recompute
    end

    let(:user) { User.find(33) }
    let(:product) { Product.find(1) }

    it "fills the product page" do
      similar = shelf("Similar", product:)
      expect(similar.ids).to have_attributes(size: 4).and all(be_between(2, 7))
      expect(similar.map(&:brand_id).tally.values).to eq([2, 2])
      expect(shelf("Bought together", product:).first.id).to eq(2)
      expect(shelf("The cart", cart: order(nil, [13], 0, state: "cart")).ids)
        .to start_with(14).and have_attributes(size: 4)
    end

    it "learns from guests and from views, and lists no guest" do
      expect([21, 23, 25].map { Product.find(_1).similar_products.ids }).to eq([[22], [24], []])
      expect([21, 23].map { Product.find(_1).similar_products(live: true).ids }).to eq([[22], [24]])
      expect(User.find(1).similar_users.limit(nil).ids).to be_any.and all(be_odd)
      expect(Recommendable::Operations::StatusReport.all.join).to include("by 33 users and 9 guests")
    end

    it "fills the home page" do
      expect(shelf("For you", user:).ids).to include(4).and satisfy { (_1 & [1, 2, 3, 8]).empty? }
      expect(shelf("Trending").ids.first(2)).to eq([21, 22])
      expect(shelf("Buy again", user:).ids).to start_with(1).and contain_exactly(1, 2, 3)
      expect(shelf("Because you bought", user:).ids).to match_array(4..7)
      expect(shelf("A pinned", user:, pinned: Product.find(5)).map(&:id))
        .to start_with(5).and satisfy { _1.uniq.size == 10 }
      expect(shelf("A category", user:, category: Category.first).ids).to match([be < 9, be < 9, 11, 26])
    end

    it "takes a view into account at once" do
      user.events.create!(name: "Viewed product", properties: { product_id: "23" }, time: Time.now)
      expect(user.recommended_products(fallback: false).ids).to include(24).and satisfy { _1.exclude?(23) }
    end

    it "mails everyone their own list" do
      sent = {}
      letter = Struct.new(:user, :products) { define_method(:deliver_later) { sent[user] = products } }
      stub_const("PicksMailer", Class.new { define_singleton_method(:weekly) { |*arguments| letter.new(*arguments) } })
      shelf("The mailing")
      expect(sent).to eq(User.all.index_with { _1.recommended_products.first(4) })
    end

    it "counts clicks" do
      subscriber = shelf("In an initializer")
      4.times { shelf("Similar", product:).load }
      shelf("In the products' controller", product:, params: { list: "similar_items" })
      expect(shelf("Clicks for each")).to eq(0.25)
      expect(Event.find_by(name: "Shown similar_items").properties)
        .to match("keys" => have_attributes(size: 4), "build" => Recommendable.cache_version(User))
    ensure
      ActiveSupport::Notifications.unsubscribe(subscriber)
    end
  end
end
