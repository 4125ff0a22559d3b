# frozen_string_literal: true

# The tables of docs/shop.md, and its code.
module ShopRecipe
  PAGE = File.read("#{__dir__}/../../docs/shop.md", encoding: Encoding::UTF_8)
  # The Ruby under each heading, or nil.
  CODE = PAGE.split(/^##+ /).drop(1).to_h { |section| [section.lines.first.strip, section[/^```ruby\n(.*?)^```/m, 1]] }
  SHELVES = CODE.compact.reject { |_heading, code| code.start_with?("class ") }

  def shop_tables
    table :users
    table :categories
    table :products, name: :string, category_id: :bigint, brand_id: :bigint, stock: :integer
    table :variants, product_id: :bigint
    table :orders, user_id: :bigint, state: :string
    table :line_items, order_id: :bigint, "#{sold}_id": :bigint, created_at: :datetime
    table :events, user_id: :bigint, visitor_token: :string, name: :string, properties: :json, time: :datetime
    { variants: :product_id, orders: :user_id, line_items: :order_id, events: :user_id }
      .each { |name, column| connection.add_index(name, column) }
  end

  # A line item belongs to what is +sold+, which is a :product or a :variant.
  def shop_models
    model(:ApplicationRecord) { self.abstract_class = true }
    %i[User Category Product Order LineItem].each { |name| model(name, ApplicationRecord) }
    model(:Event, ApplicationRecord) { attribute :properties, :json }
    model(:Variant, ApplicationRecord) { belongs_to :product }
    TOPLEVEL_BINDING.eval(CODE.fetch("Setting up the models"))
    TOPLEVEL_BINDING.eval(CODE.fetch("Products with variants")) if sold == :variant
  end

  def learn_from_views
    code = CODE.fetch("Learning from product views")
    code = code.sub("properties ->> 'product_id'", "JSON_VALUE(properties, '$.product_id')") if database == :mysql
    TOPLEVEL_BINDING.eval(code)
  end

  # Runs the code under a heading.
  def shelf(heading, **locals)
    context = binding
    locals.each { |name, value| context.local_variable_set(name, value) }
    context.eval(SHELVES.fetch(heading))
  end
end
