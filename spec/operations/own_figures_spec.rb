# frozen_string_literal: true

RSpec.describe Recommendable::Operations::OwnFigures do
  include Library

  on_databases :sqlite do
    # Shop 1 has four ratings, of three books by two users. Shop 2 has forty other users and books.
    before do
      library(tenant: :shop_id)
      connection.add_column :ratings, :shop_id, :integer
      Rating.reset_column_information
      rate 1 => { 1 => 5, 2 => 5 }, 2 => { 1 => 5, 3 => 4 }
      rate((101..140).index_with { { _1 => 5 } })
      Rating.update_all("shop_id = CASE WHEN user_id < 100 THEN 1 ELSE 2 END")
    end

    def task(name)
      out = StringIO.new
      Recommendable::Operations::Tasks.new({ "TENANT" => "1" }, out).run(name)
      out.string
    end

    it "gives the tasks only the tenant's totals, where the column is on the ratings alone" do
      reports = [task(:recompute), task(:status)]
      expect(reports).to all(include("read 4 ratings of 3 items by 2 users"))
      expect(reports.join).not_to include("with no ratings")
      expect(reports.last).to include("ratings per user: 2.0 on average")
    end

    it "leaves out the totals of a build that does not say how many of its records have ratings" do
      build = Recommendable.recompute(tenant: 1).first
      connection.update("UPDATE recommendable_builds SET details = " \
                        "#{connection.quote(build.details.except(:health, :too_few).to_json)}")
      expect(task(:status)).to include("read 4 ratings\n")
    end

    it "does not call a tenant's lists empty when content fills them" do
      Book.update_all(title: "A title")
      User.acts_as_recommendable(:books, score: :stars, tenant: :shop_id) { text :title }
      Rating.where(shop_id: 1).delete_all
      expect(task(:recompute)).not_to include("no ratings, so every list is empty")
    end
  end
end
