# frozen_string_literal: true

RSpec.describe "acts_as_recommendable" do
  include Library

  it "works when it is required before ActiveRecord, and its models come in any order", :processes do
    script = <<~RUBY
      %w[recommendable logger active_record].each { require _1 }
      class User < ActiveRecord::Base
        acts_as_recommendable :books
        has_many :ratings
        has_many :books, through: :ratings
      end
      class Book < ActiveRecord::Base; end
      class Rating < ActiveRecord::Base; belongs_to :book; end
      p Book.method_defined?(:similar_books)
    RUBY
    expect(IO.popen([RbConfig.ruby, "-I#{App::ROOT}/lib", "-e", script], &:read)).to eq("true\n")
  end

  on_databases :sqlite do
    before { library }

    {
      { scor: :stars } => "User.acts_as_recommendable :books: unknown option :scor. Did you mean :score?",
      { metric: :pierson } => /Did you mean :pearson\?/,
      { build: [:similar_item] } => /Did you mean :similar_items\?/,
      { limit: -1 } => /limit: must be an integer from 1/,
      { candidates: { similar_item: -> {} } } => /Did you mean :similar_items\?/
    }.each do |options, message|
      it "refuses #{options.keys.first}: when the class loads" do
        expect { recommend(**options) }.to raise_error(Recommendable::OptionError, message)
      end
    end

    {
      { score: :star } => 'User.acts_as_recommendable :books: ratings has no column "star". Did you mean "stars"?',
      { score: :title } => /score: needs a number, but title is varchar/,
      { timestamp: :update_at } => /Did you mean "updated_at"\?/,
      { through: :rating } => /books does not go through :rating. Did you mean :ratings\?/,
      { tenant: :shop_id } => /none of users, books, ratings has a column "shop_id"/
    }.each do |options, message|
      it "refuses #{options} on first use" do
        recommend(**options)
        expect { Recommendable.recompute }.to raise_error(Recommendable::OptionError, message)
      end
    end

    it "names an association that is missing" do
      User.acts_as_recommendable :boks
      expect { Recommendable.recompute(User, :boks) }
        .to raise_error(Recommendable::OptionError, /Did you mean :books\?/)
    end

    it "names a recommender that is missing" do
      expect { Recommendable.recompute(User, :book) }
        .to raise_error(Recommendable::OptionError, /Did you mean "User.books"/)
    end

    it "makes no query" do
      expect(log { model(:Reader) { acts_as_recommendable :books, score: :stars } }).to be_empty
    end

    it "gives methods only to the models concerned" do
      expect(Book.new).to respond_to(:similar_books, :similar_items)
      expect(Book.new).not_to respond_to(:similar_users)
      expect { Rating.new.similar_books }.to raise_error(NoMethodError, /similar_books/)
    end

    it "really defines its methods, and touches no other model" do
      expect(instance_double(Book, similar_books: [], similar_score: 1).similar_books).to eq([])
      expect([User.method_defined?(:recommended_books), Book.singleton_class.method_defined?(:popular_items)])
        .to all(be(true))
      expect([Rating, ActiveRecord::Base].flat_map(&:ancestors).map(&:to_s).grep(/Recommendable/)).to be_empty
      expect([Book, ActiveRecord::Base].map { _1.instance_method(:method_missing).owner }.uniq).to be_one
    end

    it "leaves a column or an association of the same name alone" do
      connection.add_column :books, :taste_vector, :string
      Book.reset_column_information
      User.has_many :similar_users, class_name: "Rating"
      expect([Book.new(taste_vector: "own").taste_vector, User.new.similar_users.klass]).to eq(["own", Rating])
    end

    it "serves the healthy recommenders beside a misdeclared one" do
      User.acts_as_recommendable :boks
      User.acts_as_recommendable :books, as: :odd, tenant: :nowhere
      ladder 3
      rate 9 => { 9 => 5 }
      expect { Recommendable.recompute }.to raise_error(Recommendable::OptionError, /no association :boks/)
      expect([book(1).similar_books.ids, Book.popular_items.first, user(1).recommended_books.first.id])
        .to eq([[2, 3], book(1), 2])
      expect(status).to include("similar_items: 3 lists", "User.odd\n  User.acts_as_recommendable :books: none of")
    end

    it "lets a model override a method and call super" do
      Book.class_eval { def similar_books = [:own, *super] }
      expect(Array.new(2) { Book.new.similar_books }).to all(eq([:own]))
    end
  end
end
