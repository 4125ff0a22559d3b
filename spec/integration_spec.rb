# frozen_string_literal: true

require "active_job"
require "csv"

RSpec.describe "What an app builds on" do
  include Library

  on_databases :sqlite do
    before do
      library(metric: :cosine)
      ladder 3
    end

    def events(name, &block)
      [].tap { |seen| ActiveSupport::Notifications.subscribed(->(event) { seen << event.payload }, name, &block) }
    end

    it "announces builds and reads" do
      expect(events("build.recommendable") { Recommendable.recompute })
        .to match([include(build: have_attributes(ratings: 6))])
      expect(events("read.recommendable") { book(1).similar_books })
        .to eq([{ recommender: "User.books", operation: :similar_items }])
    end

    it "has a cache version that changes with each build" do
      versions = [Recommendable.cache_version] + Array.new(2) { Recommendable.recompute.first.cache_version }
      expect(versions.uniq).to match([nil, String, Recommendable.cache_version(User, :books)])
    end

    it "keeps a fragment cache from serving one list for another" do
      connection.add_column :books, :updated_at, :datetime
      Book.reset_column_information
      Recommendable.recompute
      expect([1, 2, 1].map { book(_1).similar_books.cache_key }.uniq.size).to eq(2)
    end

    describe Recommendable::RecomputeJob do
      before { described_class.logger = Logger.new(nil) }

      it "recomputes from serialized arguments, on the configured queue" do
        Recommendable.config.queue = :slow
        job = described_class.new("User", "books")
        ActiveJob::Base.execute(JSON.parse(job.serialize.to_json))
        expect([job.queue_name, book(1).similar_books.ids]).to eq(["slow", [2, 3]])
      end

      it "lets a running recompute be" do
        Recommendable::Store::Lease.hold(store) { described_class.perform_now }
        expect(Recommendable.status).to be_empty
      end
    end
  end
end
