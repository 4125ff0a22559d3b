# frozen_string_literal: true

RSpec.describe "The manual's examples" do
  include Agreement
  include Library

  def self.examples_in(text) = text.scan(/^```ruby\n(.*?)^```/m).flatten

  def self.page(name) = File.read("#{__dir__}/../#{name}", encoding: Encoding::UTF_8)

  # Returns { heading => its examples }
  def self.sections(name)
    sections = page(name).split(/^## /).drop(1)
    sections.to_h { |section| [section.lines.first.strip, examples_in(section)] }
  end

  def schema
    table :users
    table :authors
    table :books, title: :string, blurb: :text, genres: :string, author_id: :bigint, in_stock: :boolean,
                  embedding: :text, margin: :float, created_at: :datetime
    { ratings: { stars: :integer, created_at: :datetime }, purchases: { quantity: :integer }, votes: { up: :boolean },
      views: { seconds: :integer, visitor_token: :string, created_at: :datetime }, dismissals: {}, favorites: {},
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
    Rating.update_all(created_at: Time.now)
    add Author, [1]
    Book.update_all(title: "A title", blurb: "A blurb", genres: "a|b", author_id: 1, in_stock: true,
                    created_at: Time.now)
    {
      purchases: "book_id, stars", views: "book_id, stars, NULL, NULL", votes: "book_id, stars > 3",
      picks: "book_id, id, 1", duels: "book_id, 1 + book_id % 29", follows: "book_id", dismissals: "book_id",
      favorites: "book_id"
    }.each { |name, columns| connection.execute("INSERT INTO #{name} SELECT id, user_id, #{columns} FROM ratings") }
  end

  # Each user's books, as one order of products.
  def fill_orders
    table :orders
    table :products
    table :line_items, order_id: :bigint, product_id: :bigint
    add model(:Order, ApplicationRecord), User.ids
    add model(:Product, ApplicationRecord), Book.ids
    model(:LineItem, ApplicationRecord) { belongs_to :product }
    connection.execute("INSERT INTO line_items SELECT id, user_id, book_id FROM ratings")
  end

  # Runs the classes, recomputes, and returns the value of each statement that follows. An example that only
  # declares a recommender is asked for recommendations.
  def run(code, **locals)
    *declarations, reads = code.rpartition(/^  acts_as.*?^end\n/m)
    TOPLEVEL_BINDING.eval(declarations.join)
    Recommendable.recompute
    context = binding
    { user: user(1), book: book(1), **locals }.each { |name, value| context.local_variable_set(name, value) }
    statements = reads.scan(/^[^\s#].*\n(?:  .*\n)*(?:end\n)?/).presence || ["user.recommended_books"]
    statements.map { |statement| context.eval(statement) }
  end

  readme = sections("README.md")
  gemfile, user_model, *first_reads = readme.fetch("Getting started")

  on_databases do
    before do
      model(:ApplicationRecord) { self.abstract_class = true }
      schema
      fill
    end

    it "gets started as the README says" do
      expect(Bundler::Dsl.new.tap { _1.instance_eval(gemfile) }.dependencies.map(&:name)).to eq(["recommendable"])
      reads = first_reads.join.sub("explain_recommendation(book)", "explain_recommendation(user.recommended_books[0])")
      expect(run(user_model + reads)).to all(be_present).and have_attributes(size: 7)
    end

    it "finds what is bought together as the README says" do
      fill_orders
      expect(run(readme.fetch("Frequently bought together").join, product: Product.first))
        .to match([have_attributes(size: 3)])
    end

    sections("docs/data.md").merge(sections("docs/recipes.md")).each do |heading, examples|
      it "runs the recipe for #{heading}" do
        results = run(examples.join)
        results = [Book.pluck(:embedding).compact] if heading.include?("pgvector")
        expect(results).to be_any.and all(be_present)
      end
    end

    # The paginators are not among this project's gems.
    list_examples = sections("docs/lists.md").values.flatten.grep_v(/pagy/)

    it "runs every way to show a list" do
      Book.belongs_to :author
      %i[horror in_stock].each { |name| Book.scope name, -> { where(id: 1..20) } }
      holder = Struct.new(:books).new(Book.where(id: [1, 4]))
      locals = { cart: holder, category: holder, books: holder.books, users: User.first(2),
                 session: { viewed_book_ids: [1, 4] } }
      expect { run(user_model + list_examples.join, **locals).each(&:inspect) }.not_to raise_error
    end
  end
end
