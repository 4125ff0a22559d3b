# frozen_string_literal: true

RSpec.describe "acts_as_recommendable" do
  include Library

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

    it "lets a model override a method and call super" do
      Book.class_eval { def similar_books = [:own, *super] }
      expect(Array.new(2) { Book.new.similar_books }).to all(eq([:own]))
    end
  end
end
