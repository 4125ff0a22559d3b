# frozen_string_literal: true

# A precompiled gem holds a library for each Ruby version.
precompiled = "#{__dir__}/#{RUBY_VERSION[/\d+\.\d+/]}"
require File.directory?(precompiled) ? "#{precompiled}/recommendable" : "recommendable/recommendable"
