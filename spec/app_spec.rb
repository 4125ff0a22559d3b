# frozen_string_literal: true

require "pty"

RSpec.describe "In a Rails app", :processes do
  it "boots and lists its tasks with no database, and names the generator until it has run" do
    App.create do |app|
      app.write "config/database.yml", "development: { adapter: postgresql, host: #{app.folder} }"
      expect(app.run("Rails.application.eager_load!; puts User.name")).to eq("User\n")
      expect(app.rails("-T", "recommendable").scan(/recommendable:(\w+) +# \w/).flatten)
        .to eq(%w[evaluate export prepare recompute status tune])
    end
    App.create do |app|
      app.rails "db:migrate"
      expect(app.try("recommendable:recompute"))
        .to match([/generate recommendable:install/, have_attributes(exitstatus: 1)])
    end
  end

  context "once installed" do
    attr_reader :app

    before(:context) do
      @app = App.new.install
      @output = app.rails("recommendable:recompute")
    end

    after(:context) { app.remove }

    it "logs plain lines and a summary" do
      expect(@output).to include("Recomputing User.movies\n  read\n", "of 60 items by 1,500 users", "skipped 0 rows")
      expect(@output).to match(/took [\d.]+ s: read [\d.]+ s, similar_items/).and satisfy { !_1.match?(/[\r\e]/) }
    end

    it "draws a bar on a terminal" do
      output = +""
      PTY.spawn(*app.command("recommendable:recompute"), chdir: app.folder) do |terminal, _, pid|
        loop { output << terminal.readpartial(4096) }
      rescue EOFError, Errno::EIO
        Process.wait(pid)
      end
      expect(output).to match(/\r\e\[K  read +\[\.{30}\] 0%/)
    end

    it "shows its status" do
      expect(app.rails("recommendable:status")).to match(/\AUser.movies\n  built .* UTC\n.*similar_items: 60 lists/m)
    end

    it "finds similar movies before User has loaded, and again after a reload" do
      expect(app.run(<<~RUBY).lines).to eq(["true\n", "Orbit of Glass\n", "Orbit of Glass\n"])
        puts !Object.autoload?(:User).nil?
        2.times do
          puts Movie.first.similar_movies.first.title[0, 14]
          Rails.application.reloader.reload!
        end
      RUBY
    end

    it "has its methods defined as soon as a model is, with or without eager loading" do
      check = "p Movie.method_defined?(:similar_movies), Rating.method_defined?(:similar_score)"
      expect([app.run(check), app.run("Rails.application.eager_load!; #{check}")]).to all(eq("true\nfalse\n"))
    end

    it "evaluates and tunes" do
      expect(app.rails("recommendable:evaluate", "K=5")).to include("The top 5 for", "RMSE", "do better than")
      expect(app.rails("recommendable:tune"))
        .to match(/nDCG [\d.]+  as it is.*(acts_as_recommendable :movies, through|Nothing did)/m)
      expect(app.try("recommendable:evaluate", "SPLIT=tim").first).to match(/Did you mean :time\?/)
    end

    it "loads its schema" do
      expect(app.rails("db:schema:load", "DATABASE_URL=sqlite3:db/other.sqlite3", "recommendable:status"))
        .to include("never built")
    end

    it "serves from forked Puma workers, before and after they recompute" do
      app.write "config.ru", <<~RUBY
        require_relative "config/environment"
        Recommendable.recompute
        ActiveRecord::Base.connection_handler.clear_all_connections!(:all)
        run(lambda do |env|
          Rails.application.executor.wrap do
            Recommendable.recompute if env["PATH_INFO"] == "/recompute"
            [200, {}, [[Process.pid, Movie.first.similar_movies.ids, User.first.recommended_movies.ids].to_json]]
          end
        end)
      RUBY
      address = app.serve("--preload", "--workers", "2")
      answers = (["/"] * 5).push("/recompute").cycle(3).map { JSON.parse(app.get(address + _1).body) }
      expect(answers.map { _1.drop(1) }.uniq).to match([all(have_attributes(size: 10))])
    end
  end

  it "leaves ignored folders and typos alone, and keeps the recommender of a model that is not reloaded" do
    App.create do |app|
      app.write "app/models/old/user.rb", "class User; acts_as_recommendable :nothing; end"
      app.write "app/models/critic.rb", "class Critic < ActiveRecord::Base; acts_as_recommendable :films, tint: 1; end"
      app.write "config/initializers/loading.rb", <<~RUBY
        Rails.autoloaders.main.ignore("app/models/old")
        Rails.application.config.after_initialize do
          class Fan < ActiveRecord::Base
            self.table_name = "users"
            has_many :ratings, foreign_key: :user_id
            acts_as_recommendable :movies, through: :ratings, as: :seen_together
          end
        end
      RUBY
      expect(app.install.run(<<~RUBY).split).to eq(%w[NoMethodError 10 10 10 10 10])
        Recommendable.recompute
        puts((Movie.first.similar_movis rescue $!.class), Movie.first.similar_movies.size, Movie.first.seen_together.size)
        Rails.application.reloader.reload!
        puts Movie.first.seen_together.size, Fan.first.recommended_movies(exclude: Movie.first).size
        puts Movie.first.similar_movies.size
      RUBY
    end
  end

  it "finds a macro in a concern, under a name of its own" do
    App.create do |app|
      app.write "app/models/concerns/fan.rb", <<~RUBY
        module Fan
          extend ActiveSupport::Concern
          included do
            acts_as_recommendable :movies, through: :ratings, as: :seen_together
          end
        end
      RUBY
      app.write "app/models/user.rb", "class User < ActiveRecord::Base; include Fan; has_many :ratings; end"
      app.install.rails "recommendable:recompute"
      expect(app.run("puts Movie.first.seen_together.size")).to eq("10\n")
    end
  end
end
