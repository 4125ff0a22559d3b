# frozen_string_literal: true

require "open3"
require "net/http"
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

  def remove
    @servers&.each { Process.wait(_1) if Process.kill("TERM", _1) }
    FileUtils.rm_rf(folder)
  end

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

  # Starts Puma on a free port of the loopback until the app is removed, and returns its address.
  def serve(*options, **variables)
    log = "#{folder}/puma-#{(@servers ||= []).size}.log"
    @servers << spawn(env.merge(variables.stringify_keys), RbConfig.ruby, "-rbundler/setup", "-rpuma/cli", "-e",
                      "$stdout.sync = true; Puma::CLI.new(ARGV).run", "--", "--bind", "tcp://127.0.0.1:0", *options,
                      chdir: folder, %i[out err] => log)
    Timeout.timeout(60, RuntimeError, "Puma did not start") do
      sleep 0.05 until (address = File.read(log)[%r{Listening on (http://127.0.0.1:\d+)}, 1])
      address
    end
  end

  def get(url, headers = {})
    uri = URI(url)
    Net::HTTP.new(uri.host, uri.port, nil).get(uri.request_uri, headers)
  end

  def write(path, text)
    FileUtils.mkdir_p(File.dirname("#{folder}/#{path}"))
    File.write("#{folder}/#{path}", text)
  end
end
