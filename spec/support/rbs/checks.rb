# frozen_string_literal: true

# Checks every call against its signature while the specs run.

ENV.update("RBS_TEST_TARGET" => "Recommendable::*", "RBS_TEST_OPT" => "-I sig", "RBS_TEST_LOGLEVEL" => "error")
require "rbs/test/setup"
require "logger"
require "active_record"
require "recommendable"

# The checks are put in when a class's body ends, and Rust's classes have had none.
module Recommendable
  module Native
    constants.grep(/[a-z]/).each do |name|
      keyword = const_get(name).is_a?(Class) ? "class" : "module"
      module_eval <<~RUBY, __FILE__, __LINE__ + 1
        #{keyword} #{name}; end # class Lists; end
      RUBY
    end
  end
end
