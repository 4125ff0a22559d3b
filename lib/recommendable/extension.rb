# frozen_string_literal: true

# A precompiled gem holds a library for each Ruby version.
precompiled = "#{__dir__}/#{RUBY_VERSION[/\d+\.\d+/]}"
library = File.directory?(precompiled) ? "#{precompiled}/recommendable" : "recommendable/recommendable"

begin
  require library
rescue LoadError => e
  raise unless e.path == library

  root = File.expand_path("../..", __dir__)
  raise LoadError, <<~TEXT
    recommendable's Rust extension has not been compiled for this Ruby, in #{root}.
    Bundler never compiles a path: gem. Write git: in its place in your Gemfile, and run bundle install.
    To keep path:, run bin/setup && bundle exec rake compile in that folder.
    For a gem that was installed from git: or from a .gem, run bundle pristine recommendable.
  TEXT
end
