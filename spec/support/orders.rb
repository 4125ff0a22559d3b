# frozen_string_literal: true

# Customers, their orders and the line items in them.
module Orders
  def shop(**options)
    table :customers
    table :products, name: :string
    table :orders, customer_id: :bigint, created_at: :datetime
    table :line_items, order_id: :bigint, product_id: :bigint, quantity: :integer, created_at: :datetime
    model(:Product)
    model(:LineItem) { belongs_to :product }
    model(:Order) { has_many :line_items }
    model :Customer do
      has_many :orders
      has_many :line_items, through: :orders
      has_many :products, through: :line_items
    end
    sell(**options)
  end

  def sell(**options) = Customer.acts_as_recommendable(:products, **options)

  # Takes rows of a customer, a product, a quantity and a time. Those of one customer and time are one order.
  def buy(rows)
    first = Order.maximum(:id).to_i + 1
    orders = rows.map { |customer, _, _, time| [customer, time] }.uniq.each.with_index(first).to_h
    add_missing Customer, rows.filter_map(&:first)
    add_missing Product, rows.map(&:second)
    Order.insert_all(orders.map { |(customer_id, created_at), id| { id:, customer_id:, created_at: } })
    rows.each_slice(20_000) do |slice|
      lines = slice.map do |customer, product_id, quantity, created_at|
        { order_id: orders[[customer, created_at]], product_id:, quantity:, created_at: }
      end
      LineItem.insert_all(lines)
    end
  end

  def add_missing(model, ids)
    (ids.uniq - model.ids).each_slice(1000) { |slice| model.insert_all(slice.map { { id: _1 } }) }
  end
end
