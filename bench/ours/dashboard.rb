# frozen_string_literal: true

require_relative "../lib/rails_app"
require_relative "../lib/measure"

Rails.application.initialize!
Recommendable.evaluate(User, max_users: 500)
busiest, popular = %i[user_id book_id].map { Rating.group(_1).order(Arel.sql("COUNT(*) DESC")).pick(_1) }
pages = {
  overview: "/", trending: "/explore", users: "/explore?side=users", search: "/explore?q=ab",
  "search for one letter": "/explore?q=a", item: "/explore?id=#{popular}",
  "busiest user": "/explore?side=users&id=#{busiest}",
  "their oldest ratings": "/explore?side=users&id=#{busiest}&page=1000000",
  quality: "/quality", map: "/map", group: "/map?group=1"
}

get = ->(path) { Rack::MockRequest.new(Rails.application).get(path).ok? or abort "#{path} failed" }
median = ->(path) { Array.new(5) { Measure.seconds { get.call(path) } }.sort[2] }
seconds = pages.transform_values(&median)

Recommendable.config.dashboard_label = ->(record) { "Customer #{record.id}" }
seconds[:"search by the app's label"] = median.call("/explore?side=users&q=customer+#{busiest}")
User.acts_as_recommendable :books, score: :stars, build: %i[similar_items]
Measure.report(**seconds, "map of similar items alone": median.call("/map"))
