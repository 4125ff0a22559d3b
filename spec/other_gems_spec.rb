# frozen_string_literal: true

# Each example does to a model or a list just what the gem in its name does.
RSpec.describe "Beside other gems" do
  include Library

  on_databases do
    it "gives Ransack a name for each join" do
      library(metric: :cosine)
      ladder 3
      Recommendable.recompute
      list = book(1).similar_books
      expect(list.joins_values.grep(Arel::Nodes::Join).map { _1.left.name }).to eq(["similar_scores"])
    end

    context "with acts_as_tenant" do
      # Shops 1 and 2 have a book each, and book 9 belongs to no shop.
      before do
        library
        [User, Book].each do |owner|
          connection.add_column owner.table_name, :shop_id, :integer
          owner.reset_column_information
          owner.define_singleton_method(:scoped_by_tenant?) { true }
        end
        rate 1 => { 1 => 5, 9 => 5 }, 2 => { 2 => 5, 9 => 5 }, 3 => { 9 => 5 }
        [User, Book].each { _1.where(id: 1..3).update_all("shop_id = 2 - id % 2") }
        stub_const("ActsAsTenant", Struct.new(:models_with_global_records).new([Book]))
      end

      it "refuses to build one model for all tenants, unless that is asked for" do
        expect { Recommendable.recompute }.to raise_error(Recommendable::OptionError, /Name the column with tenant:/)
        recommend(tenant: false)
        expect(Recommendable.recompute.map(&:ratings)).to eq([5])
      end

      it "counts global records in every tenant" do
        recommend(tenant: :shop_id, metric: :cosine)
        expect(Recommendable.recompute.map { _1.counts.slice(:ratings, :orphaned).values }).to eq([[3, 0], [2, 0]])
        expect([book(1).similar_books, book(9).similar_books(tenant: 2), user(3).recommended_books].map(&:ids))
          .to eq([[9], [2], [1]])
        expect { book(9).similar_books }.to raise_error(Recommendable::OptionError, /needs tenant:/)
      end
    end
  end

  on_databases :sqlite do
    it "names the ActiveRecord that it needs" do
      allow(ActiveRecord).to receive(:version).and_return(Gem::Version.new("7.1.5"))
      expect { library }.to raise_error(Recommendable::Error, /needs ActiveRecord 7.2 or later, not 7.1.5/)
    end

    it "does not take a live lease from another container with the same hostname" do
      library
      Recommendable::Store::Lease.hold(store) do |lease|
        details = store.builds.all.first.details.merge(pid: (2**22) + 1)
        elsewhere = details.merge(machine: "#{details[:host]} pid:[1]")
        store.builds.update({ token: lease.token }, details: elsewhere.to_json)
        expect { Recommendable.recompute }.to raise_error(Recommendable::BusyError)
        store.builds.update({ token: lease.token }, details: details.to_json)
        expect(Recommendable.recompute.size).to eq(1)
      end
    end
  end
end
