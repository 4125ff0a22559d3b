# frozen_string_literal: true

require "open3"
require "socket"
require "timeout"

# A copy of the demo's Rails app, run in processes of its own.
class App
  ROOT = File.expand_path("../..", __dir__)

  def self.create
    yield app = new
  ensure
    app&.remove
  end

  attr_reader :folder

  def initialize
    @folder = Dir.mktmpdir("recommendable")
    FileUtils.cp_r("#{ROOT}/demo/.", folder)
  end

  def remove = FileUtils.rm_rf(folder)

  def env = { "BUNDLE_GEMFILE" => "#{ROOT}/Gemfile", "DATABASE_URL" => nil, "RAILS_ENV" => nil }

  def command(*arguments) = [env, RbConfig.ruby, "#{folder}/bin/rails", *arguments]

  # Returns the output and the exit status.
  def try(*arguments) = Open3.capture2e(*command(*arguments), chdir: folder)

  def rails(*arguments)
    output, status = try(*arguments)
    status.success? ? output : raise("bin/rails #{arguments.join(" ")} failed:\n#{output}")
  end

  def run(code) = rails("runner", code)

  def install
    rails("generate", "recommendable:install")
    rails("db:migrate", "db:seed")
    self
  end

  # Starts Puma with two workers on a private socket, and yields a lambda that gets a path.
  def puma
    socket = "#{folder}/puma.sock"
    pid = spawn(env, RbConfig.ruby, "-rbundler/setup", "-rpuma/cli", "-e", "Puma::CLI.new(ARGV).run", "--", "--preload",
                "--workers", "2", "--bind", "unix://#{socket}", chdir: folder, %i[out err] => "#{folder}/puma.log")
    Timeout.timeout(60, RuntimeError, "Puma did not start") { sleep 0.05 until File.socket?(socket) }
    yield ->(path) { Timeout.timeout(60) { get(socket, path) } }
  ensure
    Process.wait(pid) if pid && Process.kill("TERM", pid)
  end

  def get(socket, path)
    UNIXSocket.open(socket) { |stream| (stream << "GET #{path} HTTP/1.0\r\n\r\n").read.split("\r\n\r\n", 2).last }
  end

  def write(path, text)
    FileUtils.mkdir_p(File.dirname("#{folder}/#{path}"))
    File.write("#{folder}/#{path}", text)
  end
end
