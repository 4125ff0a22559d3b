# frozen_string_literal: true

require_relative "lib/recommendable/version"

Gem::Specification.new do |spec|
  spec.name = "recommendable"
  spec.version = Recommendable::VERSION
  spec.summary = "Similar items, similar users and recommendations for ActiveRecord, computed in Rust"
  spec.authors = ["The recommendable contributors"]
  spec.license = "MIT"
  spec.metadata["rubygems_mfa_required"] = "true"

  spec.required_ruby_version = ">= 3.1"
  spec.files = Dir.glob(
    %w[lib/**/*.{rb,rake,tt,erb,css} sig/**/*.rbs ext/**/*.{rs,rb,toml} Cargo.{toml,lock}
       *.md LICENSE.txt docs/*.md],
    base: __dir__
  )
  spec.extensions = ["ext/recommendable/extconf.rb"]

  spec.add_dependency "csv"
  spec.add_dependency "rb_sys", "~> 0.9"
  spec.add_dependency "zeitwerk", "~> 2.6", ">= 2.6.2"
end
