# frozen_string_literal: true

require "active_job"

RSpec.describe "Recomputing in jobs" do
  include Agreement
  include Library

  let(:queue) { ActiveJob::QueueAdapters::TestAdapter.new }
  let(:kinds) { %i[similar_items similar_users shelf_0 user_vectors item_clusters item_clusters_members] }

  before do
    ActiveJob::Base.logger = Logger.new(nil)
    use queue
  end

  def use(adapter) = %w[Recompute Build Shard].each { Recommendable.const_get("#{_1}Job").queue_adapter = adapter }

  def perform(job) = ActiveJob::Base.execute(JSON.parse(job.select { |key, _| key.is_a?(String) }.to_json))

  def take = queue.enqueued_jobs.shift(100)

  # Returns the jobs of the shards.
  def dispatch
    Recommendable::RecomputeJob.perform_later
    take.each { perform(_1) }
    take
  end

  def everything = kinds.index_with { stored(_1) }

  def rows_of(kind) = connection.select_value("SELECT COUNT(*) FROM recommendable_lists WHERE kind = '#{kind}'")

  on_databases do
    before do
      library(shards: 3, vectors: true, clusters: 3, factors: 16, search: :partitioned)
      rate grouped_ratings(groups: 4, users: 150, books: 140)
    end

    it "gives each recommender and tenant a job" do
      connection.add_column :ratings, :shop_id, :integer
      Rating.reset_column_information
      Rating.update_all("shop_id = NULLIF(user_id % 2, 0)")
      recommend(tenant: :shop_id)
      recommend(as: :everywhere)
      jobs = dispatch
      expect([jobs.size, Recommendable.status]).to eq([3, []])
      jobs.each { perform(_1) }
      expect(Recommendable.status.map(&:tenant)).to contain_exactly(nil, "1", nil)
    end

    it "makes the build of one process, in any order and with any job repeated" do
      single = Recommendable.recompute.first
      expected = everything
      *jobs, last = dispatch.shuffle(random: Random.new(1))
      (jobs + jobs.first(3)).each { perform(_1) }
      expect(Recommendable.status).to eq([single])
      expect(status).to include("being recomputed by 9 jobs", "8 of 9 done")

      2.times { perform(last) }
      build = Recommendable.status.first
      expect(build).to have_attributes(lists: single.lists, counts: single.counts, searches: single.searches)
      expect([build.token, build.details[:health]]).to match([satisfy { _1 != single.token }, single.details[:health]])
      expect(everything).to eq(expected)
      expect([rows_of(:snapshot), rows_of(:partition_users), rows_of(:similar_users)]).to eq([0, 0, 150])
    end

    it "works from the snapshot, whatever becomes of the ratings" do
      jobs = dispatch
      Rating.delete_all
      jobs.each { perform(_1) }
      expect(book(1).similar_books.size).to eq(10)
    end

    it "lets a second delivery take over from one that is under way" do
      Recommendable.recompute
      expected = everything
      first, *others = dispatch
      again = [first]
      interrupt = ->(event) { perform(again.pop) if event.payload[:sql].include?("'partition_items'") && again.any? }
      ActiveSupport::Notifications.subscribed(interrupt, "sql.active_record") { perform(first) }
      others.each { perform(_1) }
      expect([again, everything, status]).to match([[], expected, satisfy { !_1.include?("being recomputed") }])
    end

    it "shows a task that keeps failing, gives the build up, and keeps serving the old one" do
      old = Recommendable.recompute
      first, *others = dispatch
      Recommendable.config.memory_limit = 1
      perform(first)
      expect(status).to include("0 of 9 done, and similar_items raised Recommendable::LimitError")
      2.times { perform(take.first) }
      expect { perform(take.first) }.to raise_error(Recommendable::LimitError)
      others.each { perform(_1) }
      expect([Recommendable.status, rows_of(:snapshot), take]).to eq([old, 0, []])
      expect(status).to match(/the last recompute failed.*memory_limit/)
    end

    it "shows a build whose job was lost as stalled, and replaces it" do
      lost, *others = dispatch
      others.each { perform(_1) }
      expect { Recommendable.recompute }.to raise_error(Recommendable::BusyError, /by 9 jobs/)
      connection.update("UPDATE recommendable_builds SET updated_at = #{connection.quote(6.minutes.ago)}")
      expect(status).to match(/has stalled.*8 of 9 done/)
      builds = Recommendable.recompute
      perform(lost)
      expect([Recommendable.status, rows_of(:snapshot)]).to eq([builds, 0])
    end

    it "waits longer for a slow queue before it starts another sharded build" do
      jobs = dispatch
      connection.update("UPDATE recommendable_builds SET updated_at = #{connection.quote(1.hour.ago)}")
      expect(dispatch).to be_empty
      jobs.each { perform(_1) }
      expect(Recommendable.status.size).to eq(1)
    end

    it "lets a job that was killed on another machine take its own build over" do
      recommend
      job = Recommendable::RecomputeJob.perform_later
      details = { host: "gone", pid: 1, job: job.job_id }.to_json
      store.builds.insert(state: "running", token: "t", format_version: 1, details:)
      take.each { perform(_1) }
      expect(Recommendable.status.size).to eq(1)
    end

    it "tries again after the database refuses its claim" do
      first, *others = dispatch
      faults = [ActiveRecord::LockWaitTimeout]
      fault = ->(event) { raise faults.pop if faults.any? && event.payload[:sql].include?("SET details") }
      ActiveSupport::Notifications.subscribed(fault, "sql.active_record") { perform(first) }
      (take + others).each { perform(_1) }
      expect([faults, Recommendable.status.size]).to eq([[], 1])
    end

    it "leaves no snapshot behind when the queue is down" do
      queue.define_singleton_method(:enqueue) { |_job| raise IOError }
      expect { Recommendable::BuildJob.perform_now("User", "books", nil, nil) }.to raise_error(IOError)
      expect([rows_of(:snapshot), status]).to match([0, /failed.*IOError/])
    end

    it "does not mix in the work of a worker with other options" do
      job = dispatch.first
      recommend(shards: 3, metric: :cosine)
      perform(job)
      expect(status).to include("other options")
    end

    it "runs on an inline queue" do
      use :inline
      Recommendable::RecomputeJob.perform_later
      expect(user(1).similar_users.size).to eq(10)
    end
  end
end
