# frozen_string_literal: true

RSpec.describe "Associations" do
  include Library

  on_databases do
    def links(model, *rows) = rows.each { model.create!(model.column_names.excluding("id").zip(_1).to_h) }

    it "works with STI, with the macro on the base class" do
      library(metric: :cosine)
      model :Novel, Book
      model :Admin, User
      rate 1 => { 1 => 5, 2 => 5 }, 2 => { 1 => 5 }
      Book.where(id: 1).update_all(type: "Novel")
      User.where(id: 1).update_all(type: "Admin")
      Recommendable.recompute
      expect([Novel.first.similar_books.ids, book(2).similar_books.map(&:class), Admin.first.similar_users.ids])
        .to eq([[2], [Novel], [2]])
    end

    it "works with STI, with the macro on subclasses" do
      library
      Recommendable::Definition::Registry.remove
      model :Novel, Book
      Rating.belongs_to :novel, foreign_key: :book_id
      model :Admin, User do
        has_many :ratings, foreign_key: :user_id
        has_many :novels, through: :ratings
        acts_as_recommendable :novels, min_overlap: 1, metric: :jaccard
      end
      rate 1 => { 1 => 5, 2 => 5, 3 => 5 }, 2 => { 1 => 5 }, 3 => { 1 => 5, 4 => 5 }
      Book.where(id: [1, 2, 4]).update_all(type: "Novel")
      User.where(id: [1, 2]).update_all(type: "Admin")
      Recommendable.recompute
      expect([scored(Novel.first.similar_novels), scored(Admin.first.similar_admins)]).to all(eq([[2, 0.5]]))
      expect(book(3)).not_to respond_to(:similar_novels)
    end

    it "keeps models of the same name in two namespaces apart" do
      { Shop: [1, 2], Archive: [1, 3] }.each do |name, ids|
        prefix = "#{name.downcase}_"
        stub_const(name.to_s, Module.new { define_singleton_method(:table_name_prefix) { prefix } })
        %w[users books].each { table prefix + _1 }
        table "#{prefix}picks", user_id: :bigint, book_id: :bigint
        add model("#{name}::Book"), 1..3
        links model("#{name}::Pick") { belongs_to :book }, *ids.map { [1, _1] }
        add model("#{name}::User") { has_many :picks }, 1..2
        Object.const_get(name)::User.acts_as_recommendable :books, through: :picks, min_overlap: 1
      end
      Recommendable.recompute
      expect([Shop::Book, Archive::Book].map { _1.find(1).similar_books.ids }).to eq([[2], [3]])
      expect(Shop::User.first.similar_users).to be_empty
    end

    %i[bigint string].each do |type|
      context "with books and movies in one polymorphic table of #{type} ids" do
        before do
          %i[users books movies].each { table _1 }
          table :likes, user_id: :bigint, likeable_type: :string, likeable_id: type
          model(:Like) { belongs_to :likeable, polymorphic: true }
          model :User do
            has_many :likes
            %w[Book Movie].each do |kind|
              has_many kind.tableize.to_sym, through: :likes, source: :likeable, source_type: kind
              acts_as_recommendable kind.tableize, min_overlap: 1, metric: :cosine
            end
          end
          [User, model(:Book), model(:Movie)].each { add _1, 1..3 }
          links Like, [1, "Book", 1], [1, "Book", 2], [1, "Movie", 1], [1, "Movie", 3], [2, "Book", 1], [3, "Movie", 3]
          Recommendable.recompute
        end

        it "never merges them" do
          expect([Book.find(1).similar_items.ids, Movie.find(1).similar_items.ids]).to eq([[2], [3]])
        end

        it "asks which recommender a shared name means" do
          expect(%i[books movies].map { user(1).similar_users(by: _1).ids }).to eq([[2], [3]])
          expect { user(1).similar_users }
            .to raise_error(Recommendable::OptionError, /by: "User.books" or by: "User.movies"/)
        end

        it "rebuilds one and leaves the other alone" do
          Like.delete_all
          expect(Recommendable.recompute(User, :books).map(&:recommender)).to eq(["User.books"])
          expect([Book.find(1).similar_books.ids, Movie.find(1).similar_movies.ids]).to eq([[], [3]])
        end
      end
    end

    it "lets users follow users" do
      table :users
      table :follows, follower_id: :bigint, followee_id: :bigint
      model(:Follow) { belongs_to :followee, class_name: "User" }
      model :User do
        has_many :follows, foreign_key: :follower_id
        has_many :followees, through: :follows
        acts_as_recommendable :followees, min_overlap: 1, metric: :cosine
      end
      add User, 1..4
      links Follow, [1, 3], [1, 4], [2, 3], [3, 1]
      Recommendable.recompute
      expect([user(1).similar_users.ids, user(3).similar_followees.ids, user(3).similar_users.ids])
        .to eq([[2], [4], []])
    end

    it "reads has_and_belongs_to_many, with custom names, in bounded batches" do
      %i[users books].each { table _1 }
      table :shelves, { id: false }, owner: :bigint, volume: :bigint
      add model(:Book), 1..3
      model :User do
        has_and_belongs_to_many :volumes, class_name: "Book", join_table: :shelves, foreign_key: :owner,
                                          association_foreign_key: :volume
        acts_as_recommendable :volumes, min_overlap: 1, metric: :jaccard
      end
      [[1, 2], [1, 2, 3], [1], [1]].each { User.create!.volume_ids = _1 }
      connection.execute("INSERT INTO shelves VALUES (NULL, 1)")
      Recommendable.config.batch_size = 2
      expect(Recommendable.recompute.first.counts).to include(ratings: 7, null_key: 1)
      expect(scored(book(1).similar_volumes)).to eq([[2, 0.5], [3, 0.25]])
    end

    context "with a chain from customers through orders to products" do
      include Orders

      before do
        shop
        # Here the association's source goes through another in its turn.
        Order.has_many :products, through: :line_items
        Customer.has_many :products, through: :orders
        first, second = Time.utc(2024), Time.utc(2025)
        buy [[1, 1, 2, first], [1, 1, 3, second], [1, 2, 1, second], [nil, 1, 9, second], [nil, 3, 9, second]]
      end

      it "adds up quantities, and skips guest orders" do
        sell score: :quantity, feedback: :implicit, min_overlap: 1, metric: :manhattan
        Recommendable.config.batch_size = 2
        expect(Recommendable.recompute.first.counts).to include(ratings: 2, duplicates: 1, null_key: 2)
        expect(scored(Product.find(1).similar_products)).to list({ 2 => 1 / 5r })
      end

      it "takes an expression over several tables" do
        connection.add_column :products, :price, :integer, default: 10
        Product.reset_column_information
        sell score: Arel.sql("quantity * price"), duplicates: :max, min_overlap: 1, metric: :manhattan
        Recommendable.recompute
        expect(scored(Product.find(1).similar_products)).to list({ 2 => 1 / 21r })
      end

      it "leaves the plain names to the recommender without as:" do
        sell min_overlap: 1, metric: :cosine
        Order.acts_as_recommendable :products, as: :bought_together, min_overlap: 1, metric: :cosine
        Recommendable.recompute
        product = Product.find(1)
        lists = [product.bought_together, product.similar_products, product.similar_items(by: :bought_together)]
        expect(lists.map(&:ids)).to eq([[2, 3], [2], [2, 3]])
      end
    end
  end
end
