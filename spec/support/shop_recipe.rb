# frozen_string_literal: true

# The tables of docs/shop.md, and its code.
module ShopRecipe
  BLOCKS = File.read("#{__dir__}/../../docs/shop.md", encoding: Encoding::UTF_8).scan(/^```ruby\n(.*?)^```/m).flatten
  # Each shelf's code, by the comment above it.
  SHELVES = BLOCKS.drop(1).flat_map { _1.split("\n\n") }.to_h { [_1[/# (.*)/, 1], _1.lines.drop(1).join] }

  def shop_tables
    table :users
    table :categories
    table :products, name: :string, category_id: :bigint, brand_id: :bigint
    table :variants, product_id: :bigint
    table :stock_items, variant_id: :bigint, count_on_hand: :integer
    table :orders, user_id: :bigint, state: :string
    table :line_items, order_id: :bigint, variant_id: :bigint, quantity: :integer, created_at: :datetime
    table :events, user_id: :bigint, visitor_token: :string, name: :string, properties: :json, time: :datetime
    { variants: :product_id, stock_items: :variant_id, orders: :user_id, line_items: :order_id, events: :user_id }
      .each { |name, column| connection.add_index(name, column) }
  end

  def shop_models
    model(:ApplicationRecord) { self.abstract_class = true }
    %i[User Product Order StockItem].each { model(_1, ApplicationRecord) }
    model(:Event, ApplicationRecord) { attribute :properties, :json }
    model(:Category, ApplicationRecord) { has_many :products }
    model(:LineItem, ApplicationRecord) { %i[order variant].each { belongs_to _1 } }
    model :Variant, ApplicationRecord do
      belongs_to :product
      has_many :stock_items
    end
    code = BLOCKS.first
    code = code.sub("properties ->> 'product_id'", "JSON_VALUE(properties, '$.product_id')") if database == :mysql
    TOPLEVEL_BINDING.eval(code)
  end

  # Runs the shelf whose comment starts with some words.
  def shelf(words, **locals)
    context = binding
    locals.each { |name, value| context.local_variable_set(name, value) }
    context.eval(SHELVES.find { |comment, _code| comment.start_with?(words) }.last)
  end
end
