# frozen_string_literal: true

require "etc"

module Recommendable
  # App-wide settings.
  class Configuration
    RULES = {
      threads: 1..1024,
      simd: Native.simd_paths,
      batch_size: 1..5_000_000,
      reading_role: { "a role's name" => Symbol, "nil" => nil },
      queue: { "a queue's name" => [Symbol, String] }
    }.freeze

    attr_reader(*RULES.keys)

    RULES.each do |name, rule|
      define_method(:"#{name}=") { |value| instance_variable_set(:"@#{name}", Check.one(name, value, rule)) }
    end

    def initialize
      @threads = Etc.nprocessors
      @simd = Native.simd_paths.first
      @batch_size = 100_000
      @reading_role = nil
      @queue = :default
    end
  end
end
