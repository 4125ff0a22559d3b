# frozen_string_literal: true

require_relative "../lib/rails_app"
require_relative "../lib/measure"

Rails.application.initialize!
Recommendable.evaluate(User, max_users: 500)
busiest, popular = %i[user_id book_id].map { Rating.group(_1).order(Arel.sql("COUNT(*) DESC")).pick(_1) }
pages = {
  overview: "/", search: "/explore?q=ab", item: "/explore?id=#{popular}",
  "busiest user": "/explore?side=users&id=#{busiest}", quality: "/quality", map: "/map"
}

get = ->(path) { Rack::MockRequest.new(Rails.application).get(path).ok? or abort "#{path} failed" }
Measure.report(**pages.transform_values { |path| Array.new(5) { Measure.seconds { get.call(path) } }.sort[2] })
