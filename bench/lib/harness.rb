# frozen_string_literal: true

require "csv"
require "etc"
require "fileutils"
require "json"
require "open3"
require "zlib"
require_relative "report"

# Makes the inputs, and runs each contestant in a process of its own.
module Harness
  include Report

  SHAPES = %w[1m 10m 20m netflix shop].freeze
  ROOT = File.expand_path("../..", __dir__)
  WORK = "#{ROOT}/tmp/bench".freeze
  SEED = ENV.fetch("SEED", "1")
  THREADS = ENV.fetch("THREADS", Etc.nprocessors).to_s
  DATABASES = {
    "postgresql" => ENV.fetch("RECOMMENDABLE_POSTGRES_URL", nil),
    "mysql" => ENV.fetch("RECOMMENDABLE_MYSQL_URL", nil),
    "sqlite" => "sqlite3:#{WORK}/name?timeout=5000"
  }.compact.freeze

  def self.once(key) = (@done ||= {})[key] ||= yield

  private

  # Each input gets a database of its own, so it is loaded once.
  def load_database(database, shape, keys = "integer")
    url = DATABASES.fetch(database) { abort "#{database} needs bin/with-servers" }
    ENV["BENCH_DATABASE_URL"] = url.sub(/\w+(?=\?)/, "bench_#{shape}_#{SEED}_#{keys}_timed")
    Harness.once(ENV.fetch("BENCH_DATABASE_URL")) { ours(:load, ratings_file(shape, timed: true), keys) }
  end

  def ratings_file(shape, timed: false)
    path = "#{WORK}/#{shape}-#{SEED}#{"-timed" if timed}.csv"
    return path if File.exist?(path)

    FileUtils.mkdir_p(WORK)
    system("cargo", "run", "--quiet", "--release", "--manifest-path", "#{ROOT}/bench/generator/Cargo.toml",
           "--target-dir", "#{ROOT}/target/bench", shape, SEED, *("timed" if timed),
           out: "#{path}.part", exception: true)
    File.rename("#{path}.part", path)
    path
  end

  def public_data(path)
    folder = ENV.fetch("RECOMMENDABLE_DATA") { abort "Set RECOMMENDABLE_DATA to the folder of public data sets" }
    File.join(folder, path)
  end

  # Writes user,item,score files with ids from 1, for us and the peers alike, and returns their paths.
  def write_parts(name, *parts)
    FileUtils.mkdir_p(WORK)
    ids = Array.new(2) { Hash.new { |numbers, id| numbers[id] = numbers.size + 1 } }
    parts.each_with_index.map do |rows, part|
      lines = rows.map { |user, item, score| "#{ids[0][user]},#{ids[1][item]},#{score || 1}\n" }
      "#{WORK}/#{name}-part#{part}.csv".tap { File.write(_1, lines.join) }
    end
  end

  def rows(path)
    text = path.end_with?(".gz") ? Zlib.gunzip(File.binread(path)) : File.binread(path)
    CSV.parse(text.force_encoding(Encoding::UTF_8)).drop(1)
  end

  # Five seeded folds, as pairs of rows to train and to test on.
  def folds(rows)
    random = Random.new(Integer(SEED))
    numbered = rows.map { [_1, random.rand(5)] }
    (0..4).lazy.map { |fold| numbered.partition { _1.last != fold }.map { _1.map(&:first) } }
  end

  def ours(script, *arguments) = ruby("ours/#{script}", *arguments)

  def ruby(script, *arguments) = figures(RbConfig.ruby, "-I#{ROOT}/lib", "#{ROOT}/bench/#{script}.rb", *arguments)

  def peer(script, *arguments) = figures(python, "#{ROOT}/bench/peers/#{script}.py", *arguments)

  # Several suites need this, and it takes minutes.
  def peer_neighbors(name, shape, scores = "stars")
    Harness.once([name, shape, scores]) do
      peer(:similar_items, name, ratings_file(shape), scores, THREADS, *KernelSuite::SAMPLE)
    end
  end

  def python
    @python ||= begin
      system("python3", "-m", "venv", "#{WORK}/python", exception: true) unless File.exist?("#{WORK}/python")
      system("#{WORK}/python/bin/pip", "install", "-qr", "#{ROOT}/bench/peers/requirements.txt", exception: true)
      "#{WORK}/python/bin/python"
    end
  end

  def figures(*command)
    # OpenBLAS picks its own kernel, and leaves the threading to the peers, as they advise.
    env = { "OPENBLAS_CORETYPE" => nil, "OPENBLAS_L2_SIZE" => nil, "OPENBLAS_NUM_THREADS" => "1", "THREADS" => THREADS }
    output, status = Open3.capture2(env, *command.map(&:to_s))
    status.success? ? JSON.parse(output.lines.last, symbolize_names: true) : abort("failed: #{command.join(" ")}")
  end
end
