# frozen_string_literal: true

require "active_job"

RSpec.describe "The dashboard's word on health" do
  include Agreement
  include Library
  include Pages

  def age(state, time)
    connection.update("UPDATE recommendable_builds SET updated_at = #{connection.quote(time)} WHERE state = '#{state}'")
  end

  on_databases do
    before do
      Recommendable.config.dashboard_access = ->(_request) { true }
      library
      rate grouped_ratings(groups: 2, users: 80, books: 50)
      Recommendable.recompute
    end

    it "follows a build from healthy to outdated, old and refused" do
      expect(words("/")).to match(/Healthy The build from \d+ seconds? ago is serving/)
      age :active, 250.days.ago
      expect(words("/")).to include("The build is old", "8 months ago")
      recommend(metric: :cosine)
      expect(words("/")).to include("The options have changed", "Run bin/rails recommendable:prepare")
      Rating.where(user_id: 5..).delete_all
      expect { Recommendable.recompute }.to raise_error(Recommendable::LossError)
      expect(words("/")).to include("8 months ago is still serving", "run bin/rails recommendable:recompute FORCE=1")
    end

    it "says that a damaged build cannot be read" do
      connection.update("UPDATE recommendable_lists SET list = record_key WHERE kind = 'recommendations'")
      expect(words("/")).to include("The build cannot be read", "Run bin/rails recommendable:recompute")
    end

    it "counts none of its lists as shown to a user" do
      events = []
      ActiveSupport::Notifications.subscribed(->(event) { events << event }, "list.recommendable") do
        expect(words("/explore", side: "users", id: 1)).to include("Recommended")
        user(1).recommended_books.load
      end
      expect(events.size).to eq(1)
    end

    it "tells jobs that are at work from jobs that have stalled" do
      ActiveJob::Base.logger = Logger.new(nil)
      recommend(shards: 2)
      target = Recommendable::Target.new(definition, nil)
      tasks = []
      Recommendable::Recompute::Dispatch.new(target).run { |*task| tasks << task }
      tasks.drop(1).each { Recommendable::ShardJob.perform_now(*target.arguments, *_1) }
      expect(words("/")).to include("A recompute is under way", "5 of 6 done")
      age :running, 6.minutes.ago
      expect(words("/")).to include("A recompute has stalled", "is still serving", "jobs are lost, run bin/rails")
      Recommendable.recompute
      expect(words("/")).to include("Healthy")
    end

    it "names a recommender that is misdeclared" do
      recommend(tenant: :shop)
      expect(words("/")).to include("A recommender is misdeclared", 'has a column "shop"')
    end
  end
end
