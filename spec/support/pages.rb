# frozen_string_literal: true

require "cgi"
require "rack/mock"

# Requests to the dashboard, in this process.
module Pages
  def dashboard = Recommendable::Engine

  def get(path, verb: "GET", **query)
    Rack::MockRequest.new(dashboard).request(verb, "#{path}?#{query.to_query}", script_name: "/at")
  end

  def page(path, **query) = get(path, **query).tap { expect(_1.status).to eq(200) }.body.split("<main>").last

  # A page as it reads.
  def words(path, **query)
    html = page(path, **query).gsub(%r{</?(code|a)\b.*?>}, "")
    CGI.unescapeHTML(html.gsub(/<.*?>/m, " ")).squish
  end

  def pages = [["/"], ["/explore"], ["/quality"], ["/map"], *%w[items users].map { ["/explore", { side: _1, id: 1 }] }]

  def all_pages(**query) = pages.map { |path, own| page(path, **own.to_h, **query) }
end
