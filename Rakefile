# frozen_string_literal: true

require "bundler/gem_tasks"
require "rb_sys/extensiontask"

# Unoptimized, the kernel is many times slower.
ENV["RB_SYS_CARGO_PROFILE"] ||= "release"

RbSys::ExtensionTask.new("recommendable", Gem::Specification.load("recommendable.gemspec")) do |extension|
  extension.lib_dir = "lib/recommendable"
end

desc "Run the specs"
task(spec: :compile) { sh "rspec" }

desc "Check that the signatures are valid, cover every method, and hold while the specs run"
task :rbs do
  sh "rbs -I sig validate --silent"
  ruby "-Ilib", "spec/support/rbs/coverage.rb"
  checked = { "RBS_TEST_TARGET" => "Recommendable::*", "RBS_TEST_OPT" => "-I sig", "RBS_TEST_LOGLEVEL" => "error" }
  sh checked, "rspec --require rbs/test/setup --tag ~processes --format progress"
end

task default: :spec
