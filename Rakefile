# frozen_string_literal: true

require "bundler/gem_tasks"
require "rb_sys/extensiontask"
require "rspec/core/rake_task"

# Unoptimized, the kernel is a hundred times slower.
ENV["RB_SYS_CARGO_PROFILE"] ||= "release"

RbSys::ExtensionTask.new("recommendable", Gem::Specification.load("recommendable.gemspec")) do |extension|
  extension.lib_dir = "lib/recommendable"
end

RSpec::Core::RakeTask.new(spec: :compile)

task default: :spec
