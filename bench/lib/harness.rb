# frozen_string_literal: true

require "etc"
require "fileutils"
require "json"
require "open3"

# Makes the inputs, runs each contestant in a process of its own, and prints tables.
module Harness
  ROOT = File.expand_path("../..", __dir__)
  WORK = "#{ROOT}/tmp/bench".freeze
  SEED = ENV.fetch("SEED", "1")
  THREADS = ENV.fetch("THREADS", Etc.nprocessors).to_s

  private

  def ratings(shape)
    path = "#{WORK}/#{shape}-#{SEED}.csv"
    return path if File.exist?(path)

    FileUtils.mkdir_p(WORK)
    system("cargo", "run", "--quiet", "--release", "--manifest-path", "#{ROOT}/bench/generator/Cargo.toml",
           "--target-dir", "#{ROOT}/target/bench", shape, SEED, out: "#{path}.part", exception: true)
    File.rename("#{path}.part", path)
    path
  end

  def ours(script, *arguments) = figures(RbConfig.ruby, "-I#{ROOT}/lib", "#{ROOT}/bench/ours/#{script}.rb", *arguments)

  def peer(script, *arguments) = figures(python, "#{ROOT}/bench/peers/#{script}.py", *arguments)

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

  def table(title, *columns)
    puts "\n#{title}\n\n"
    row(*columns)
    row(*columns.map { "---" })
  end

  def row(*cells) = puts("| #{cells.join(" | ")} |")

  def cost(figures) = "#{time(figures[:seconds])}, #{figures[:megabytes]} MB"

  def time(seconds) = "#{format("%.3g", seconds)} s"

  def times(ratio) = "#{format(ratio < 100 ? "%.2f" : "%.0f", ratio)}×"

  def verdict(target, met) = "#{target}: #{met ? "met" : "MISSED"}"
end
