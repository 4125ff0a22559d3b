# frozen_string_literal: true

RSpec.describe "The manual's examples" do
  include Agreement
  include Library

  def self.examples_in(text) = text.scan(/^```ruby\n(.*?)^```/m).flatten

  def self.page(name) = File.read("#{__dir__}/../#{name}", encoding: Encoding::UTF_8)

  def schema
    table :users
    table :authors
    table :books, title: :string, blurb: :text, genres: :string, author_id: :bigint, in_stock: :boolean,
                  embedding: :text, created_at: :datetime
    { ratings: { stars: :integer }, purchases: { quantity: :integer }, votes: { up: :boolean }, dismissals: {},
      views: { seconds: :integer, created_at: :datetime },
      picks: { position: :integer, list_id: :integer } }.each do |name, columns|
      table name, user_id: :bigint, book_id: :bigint, **columns
      model(name.to_s.classify, ApplicationRecord) { belongs_to :book }
    end
    table :duels, user_id: :bigint, winner_id: :bigint, loser_id: :bigint
    table :follows, user_id: :bigint, followee_id: :bigint
    %i[User Author Book Duel Follow].each { model(_1, ApplicationRecord) }
  end

  def fill
    rate grouped_ratings(groups: 3, users: 30, books: 30).transform_values { _1.except(30) }
    add Author, [1]
    Book.update_all(title: "A title", blurb: "A blurb", genres: "a|b", author_id: 1, in_stock: true,
                    created_at: Time.now)
    {
      purchases: "book_id, stars", views: "book_id, stars, NULL", votes: "book_id, stars > 3", picks: "book_id, id, 1",
      duels: "book_id, 1 + book_id % 29", follows: "book_id", dismissals: "book_id"
    }.each { |name, columns| connection.execute("INSERT INTO #{name} SELECT id, user_id, #{columns} FROM ratings") }
  end

  # Runs the classes, recomputes, and returns the value of each statement that follows.
  def run(code)
    *declarations, reads = code.rpartition(/^  acts_as.*?^end\n/m)
    TOPLEVEL_BINDING.eval(declarations.join)
    Recommendable.recompute
    context = binding
    { user: user(1), book: book(1) }.each { context.local_variable_set(_1, _2) }
    reads.scan(/^[^\s#].*\n(?:  .*\n)*(?:end\n)?/).map { context.eval(_1) }
  end

  on_databases do
    before do
      model(:ApplicationRecord) { self.abstract_class = true }
      schema
      fill
    end

    it "runs the README's" do
      gemfile, *code = self.class.examples_in(self.class.page("README.md"))
      expect(Bundler::Dsl.new.tap { _1.instance_eval(gemfile) }.dependencies.map(&:name)).to eq(["recommendable"])
      results = run(code.join.sub("explain_recommendation(book)",
                                  "explain_recommendation(user.recommended_books.first)"))
      expect(results).to all(be_present).and have_attributes(size: 5)
    end

    page("docs/recipes.md").split(/^## /).drop(1).each do |section|
      it "runs the recipe for #{section.lines.first.strip}" do
        results = run(self.class.examples_in(section).join)
        results = [Book.pluck(:embedding).compact] if section.include?("pgvector")
        expect(results).to be_any.and all(be_present)
      end
    end
  end
end
