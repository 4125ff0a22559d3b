# frozen_string_literal: true

RSpec.describe "A recompute under a memory limit", :processes, if: File.exist?("/proc/self/status") do
  include Library

  # Recomputes in a new process that may grow by so many MB. Returns by how much it grew, and its error if it had one.
  def recompute_within(room, **options)
    script = <<~RUBY
      ActiveRecord::Base.establish_connection(#{Databases::URLS[:sqlite].inspect})
      # The pages of the database that SQLite maps would count too.
      ActiveRecord::Base.lease_connection.execute("PRAGMA mmap_size = 0")
      class Book < ActiveRecord::Base; end
      class Rating < ActiveRecord::Base; belongs_to :book; end
      class User < ActiveRecord::Base; has_many :ratings; has_many :books, through: :ratings; end
      User.acts_as_recommendable :books, score: :stars, min_overlap: 1, **#{options.inspect}
      def megabytes(figure) = File.read("/proc/self/status")[/\#{figure}:\\s+(\\d+)/, 1].to_i * 1024 / 1_000_000

      before = megabytes("VmRSS")
      Recommendable.configure { _1.memory_limit = (before + #{room}) * 1_000_000 }
      error = (Recommendable.recompute && nil rescue $!.message)
      puts JSON.generate([megabytes("VmHWM") - before, error])
    RUBY
    libraries = %w[logger json active_record recommendable].map { "-r#{_1}" }
    JSON.parse(IO.popen([RbConfig.ruby, "-I#{App::ROOT}/lib", *libraries, "-e", script], &:read))
  end

  def digest = Zlib.crc32(connection.select_values("SELECT list FROM recommendable_lists ORDER BY record_key").join)

  on_databases :sqlite do
    it "finds the same lists a share at a time, where they do not fit at once" do
      options = { build: :similar_users, metric: :cosine, neighbors: 1000 }
      library(**options)
      rate((1..12_000).index_with { { _1 % 8 => 5, 10 + (_1 % 101) => 1 + (_1 % 5) } })
      expect(recompute_within(1000, **options)).to match([be > 100, nil])
      whole = digest

      expect(recompute_within(80, **options)).to match([be <= 80, nil])
      expect([digest, store.builds.active.lists]).to eq([whole, { similar_users: 12_000 }])
    end

    it "is refused before any list is made where its predictor does not fit, and keeps the last build" do
      library(build: :similar_items)
      rate Library::CLASSIC
      old = Recommendable.recompute
      connection.execute(<<~SQL)
        WITH RECURSIVE ids(id) AS (SELECT 10 UNION ALL SELECT id + 1 FROM ids LIMIT 300000)
        INSERT INTO users (id) SELECT id FROM ids
      SQL
      connection.execute("INSERT INTO ratings (user_id, book_id, stars) SELECT id, 1 + id % 6, 5 FROM users")

      expect(recompute_within(100)).to match([be <= 100, /fitting 64 factors could take \d+ MB.*memory_limit/])
      expect(store.builds.all.find(&:failed?).details[:phase]).to eq("read")
      expect(Recommendable.status).to eq(old)
    end
  end
end
