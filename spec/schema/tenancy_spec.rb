# frozen_string_literal: true

RSpec.describe "Tenants" do
  include Library

  on_databases do
    # Shop 1 has users 1 to 3 and books 1 to 3; shop 2 has 11 to 19. User 1 has also rated across the line.
    def shops(columns = %i[users books], **options)
      library(tenant: :shop_id, metric: :pearson, **options)
      columns.each { connection.add_column _1, :shop_id, :integer }
      [User, Book, Rating].each(&:reset_column_information)
      rate 1 => { 1 => 5, 2 => 5, 11 => 5 }, 2 => { 1 => 5 }, 3 => { 3 => 5 },
           11 => { 11 => 5, 12 => 5 }, 12 => { 11 => 5 }
      add User, 13..19
      { User => :id, Book => :id, Rating => :user_id }.each do |model, key|
        model.update_all("shop_id = CASE WHEN #{key} < 10 THEN 1 ELSE 2 END") if model.has_attribute?(:shop_id)
      end
    end

    def current_shop_scope(scope = -> { where(shop_id: Current.shop_id) if Current.shop_id })
      stub_const("Current", Class.new(ActiveSupport::CurrentAttributes) { attribute :shop_id })
      [User, Book, Rating].select { _1.has_attribute?(:shop_id) }.each { _1.class_eval { default_scope(scope) } }
    end

    it "keeps lists, N, popular items and explanations apart" do
      shops
      expect(Recommendable.recompute.map { [_1.tenant, _1.counts[:users]] }).to eq([["1", 3], ["2", 9]])
      expect(scored(book(1).similar_books)).to list({ 2 => 0.5 })
      expect([user(2).similar_users.ids, user(2).recommended_books.ids]).to eq([[1], [2, 3]])
      expect([1, 2].map { Book.popular_items(tenant: _1).ids }).to eq([[1, 2, 3], [11, 12]])
      expect(user(1).explain_recommendation(book(12))).to eq({})
      expect([Book.recommended_for([book(11)]).ids, user(2).recommended_books(among: [11, 12]).ids]).to eq([[12], []])
      expect(Book.similar_items_for([book(11), book(1)]).values.map { _1.map(&:id) }).to eq([[12], [2]])
    end

    %i[users books].each do |holder|
      it "reads no other tenant's rows where only #{holder} have the column" do
        shops [holder]
        builds = nil
        statements = queries { builds = Recommendable.recompute }
        expect(builds.map { _1.counts[:rows] }).to eq(holder == :users ? [5, 3] : [4, 4])
        # To find a tenant's first key, a database may pass over those of all the others.
        expect(statements.grep(/ORDER BY .*\bid\b.* LIMIT/)).to be_empty
      end
    end

    it "drops a record that has moved to another tenant at once" do
      shops
      Recommendable.recompute
      Book.where(id: 2).update_all(shop_id: 2)
      expect([book(1).similar_books.ids, user(2).recommended_books.ids]).to eq([[], [3]])
    end

    it "rebuilds one and leaves the other alone" do
      shops
      before = Recommendable.recompute
      Recommendable.recompute(User, :books, tenant: "2")
      expect(Recommendable.status.zip(before).map { _1 == _2 }).to eq([true, false])
    end

    it "needs a tenant where no record names one" do
      shops %i[users ratings]
      Recommendable.recompute
      [-> { Book.popular_items }, -> { book(11).similar_books }].each do |read|
        expect(&read)
          .to raise_error(Recommendable::OptionError, /keeps tenants apart by shop_id, so this call needs tenant:/)
      end
      expect(book(11).similar_books(tenant: 2).ids).to eq([12])
    end

    it "builds every tenant in full from inside one tenant's default scope" do
      shops
      current_shop_scope
      expect(Current.set(shop_id: 1) { Recommendable.recompute }.map(&:ratings)).to eq([4, 3])
    end

    it "lifts a scope that also admits shared records" do
      shops %i[users books ratings]
      current_shop_scope -> { where(shop_id: [Current.shop_id, nil]) }
      expect(Current.set(shop_id: 1) { Recommendable.recompute }.map(&:ratings)).to eq([4, 3])
    end

    {
      "is SQL" => -> { where("shop_id = ?", Current.shop_id) },
      "finds nothing without a tenant" => -> { Current.shop_id ? where(shop_id: Current.shop_id) : none },
      "raises without a tenant" => -> { where(shop_id: Current.shop_id || raise("no shop")) }
    }.each do |kind, scope|
      it "asks how to set the tenant for a scope that #{kind}" do
        shops
        current_shop_scope scope
        expect { Recommendable.recompute }.to raise_error(Recommendable::OptionError, /config.with_tenant/)
        Recommendable.config.with_tenant = ->(shop_id, &build) { Current.set(shop_id:, &build) }
        expect(Recommendable.recompute.map(&:ratings)).to eq([4, 3])
      end
    end

    it "refuses an association's scope on the current tenant too" do
      library
      current_shop_scope
      User.has_many :ratings, -> { where(stars: Current.shop_id) if Current.shop_id }
      User.has_many :books, through: :ratings
      expect { Current.set(shop_id: 1) { Recommendable.recompute } }
        .to raise_error(Recommendable::OptionError, /a scope of Rating depends on the current request/)
    end

    it "reads only a tenant's own ratings, and forgets a tenant that is gone" do
      shops
      expect(Recommendable.recompute.map { _1.counts[:rows] }).to eq([5, 3])
      User.where(shop_id: 2).delete_all
      build = Recommendable.recompute.first
      expect(connection.select_values("SELECT DISTINCT build_id FROM recommendable_lists")).to eq([build.id])
    end

    it "refuses a tenant that is not the record's own" do
      shops
      expect { book(1).similar_books(tenant: 2) }.to raise_error(Recommendable::OptionError, /this Book has shop_id 1/)
    end

    it "refuses to publish one tenant's build as everyone's" do
      shops(tenant: nil)
      current_shop_scope
      builds = Recommendable.recompute
      expect { Current.set(shop_id: 1) { Recommendable.recompute } }
        .to raise_error(Recommendable::OptionError, /name its column with tenant:/)
      expect(Recommendable.status).to eq(builds)
    end

    it "takes a default scope on the time for what it is" do
      library
      Rating.class_eval { default_scope { where(updated_at: nil).or(where(updated_at: ..Time.now)) } }
      rate 1 => { 1 => 5 }
      expect(Recommendable.recompute.first.ratings).to eq(1)
    end
  end
end
