# frozen_string_literal: true

RSpec.describe "With Sidekiq and Redis", :processes do
  include Agreement
  include Library

  before do
    skip "redis-server is missing. Run bin/setup --servers" unless system("which redis-server", out: File::NULL)
  end

  # The first worker to write a shard's similar users then hangs, and leaves its pid and its job behind.
  def prepare(app)
    app.write "config/database.yml", { "development" => { "url" => Databases::URLS[database] } }.to_json
    app.write "app/models/book.rb", "class Book < ActiveRecord::Base; end"
    app.write "app/models/rating.rb", "class Rating < ActiveRecord::Base; belongs_to :book; end"
    app.write "app/models/user.rb", <<~RUBY
      class User < ActiveRecord::Base
        has_many :ratings
        acts_as_recommendable :books, through: :ratings, score: :stars, shards: 4, min_overlap: 1
      end
    RUBY
    app.write "config/initializers/hang.rb", <<~RUBY
      Recommendable::ShardJob.before_perform { $job = serialize }
      Recommendable::Store::Claim.prepend(Module.new do
        def add_lists(kind, rows)
          super
          return unless kind == :similar_users

          File.symlink([Process.pid, $job].to_json, "hanging") && sleep
        rescue Errno::EEXIST
          nil
        end
      end)
      Recommendable::ShardJob.after_perform { File.write("performed", "\#{Process.pid}\\n", mode: "a") }
    RUBY
  end

  def everything = %i[similar_items similar_users shelf_0].index_with { stored(_1) }

  on_databases do
    it "gives one process's lists from two workers, when one is killed mid-shard and its job comes twice more" do
      library
      rate grouped_ratings(groups: 4, users: 300, books: 280)
      old = Recommendable.recompute
      expected = everything

      App.create do |app|
        prepare(app)
        Workers.run(app) do |workers|
          2.times { workers.start }
          app.run "Recommendable::RecomputeJob.perform_later"
          workers.wait_until("nine tasks are done") { status.include?("9 of 10 done") }
          pid, job = JSON.parse(File.readlink("#{app.folder}/hanging"))
          workers.kill(pid)
          expect(Recommendable.status).to eq(old)

          # Sidekiq's own recovery of a killed job is in its paid edition, so it is delivered again from here.
          workers.start
          app.run "2.times { ActiveJob::Base.deserialize(#{job.inspect}).enqueue }"
          workers.wait_until("both have run") { File.readlines("#{app.folder}/performed").size == 11 }
        end
      end
      expect(Recommendable.status.first.token).not_to eq(old.first.token)
      expect(everything).to eq(expected)
    end
  end
end
