# frozen_string_literal: true

require "open3"

# A copy of the demo's Rails app, run in processes of its own.
class App
  ROOT = File.expand_path("../..", __dir__)

  def self.create(&block)
    Dir.mktmpdir("recommendable") do |folder|
      FileUtils.cp_r("#{ROOT}/demo/.", folder)
      yield new(folder)
    end
  end

  attr_reader :folder

  def initialize(folder)
    @folder = folder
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

  def write(path, text)
    FileUtils.mkdir_p(File.dirname("#{folder}/#{path}"))
    File.write("#{folder}/#{path}", text)
  end
end
