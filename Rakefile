# frozen_string_literal: true

require "bundler/gem_tasks"
require "rb_sys/extensiontask"

# Unoptimized, the kernel is many times slower.
ENV["RB_SYS_CARGO_PROFILE"] ||= "release"

gemspec = Gem::Specification.load("recommendable.gemspec")

RbSys::ExtensionTask.new("recommendable", gemspec) do |extension|
  extension.lib_dir = "lib/recommendable"
end

desc "Build a gem for this platform and this Ruby, which installs without Rust"
task precompile: :native do
  Rake::Task["pkg/#{gemspec.full_name}-#{Gem::Platform.new(RUBY_PLATFORM)}.gem"].invoke
end

desc "Run the specs"
task(spec: :compile) { sh "rspec" }

desc "Check that the signatures are valid, cover every method, and hold while the specs run"
task :rbs do
  # Debian names the rbs command after the Ruby version, so it is called as a library.
  validate = "RBS::CLI.new(stdout: StringIO.new, stderr: $stderr).run(%w[-I sig validate])"
  ruby "-rrbs", "-rrbs/cli", "-e", validate
  ruby "-Ilib", "spec/support/rbs/coverage.rb"
  # Checking each call would take minutes in the examples that repeat one many times.
  sh "rspec --options /dev/null --require ./spec/support/rbs/checks --require spec_helper " \
     "--tag ~processes --tag ~repetitive"
end

task default: :spec
