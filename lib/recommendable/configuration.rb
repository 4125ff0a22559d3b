# frozen_string_literal: true

require "etc"

module Recommendable
  # App-wide settings.
  class Configuration
    OPTIONAL_LAMBDA = { "a lambda" => Proc, "nil" => nil }.freeze
    RULES = {
      threads: 1..1024,
      simd: Native.simd_paths,
      batch_size: 1..5_000_000,
      memory_limit: 1..(2**62),
      cache_limit: 0..(2**62),
      reading_role: { "a role's name" => Symbol, "nil" => nil },
      with_tenant: OPTIONAL_LAMBDA,
      dashboard_access: OPTIONAL_LAMBDA,
      dashboard_label: OPTIONAL_LAMBDA,
      queue: { "a queue's name" => [Symbol, String] }
    }.freeze

    attr_reader(*RULES.keys)

    RULES.each do |name, rule|
      define_method(:"#{name}=") do |value|
        instance_variable_set(:"@#{name}", Options::Rule.check(name, value, rule))
      end
    end

    def initialize
      @threads = Native.cores
      @simd = Native.simd_paths.first
      @batch_size = 100_000
      @memory_limit = [physical_memory, Native.container_memory, RULES[:memory_limit].end].compact.min
      @cache_limit = [256_000_000, memory_limit / 8].min
      @queue = :default
    end

    # What every long call into the core needs to know.
    def to_native = { threads:, simd:, memory_limit: }

    private

    def physical_memory
      Etc.sysconf(Etc::SC_PHYS_PAGES) * Etc.sysconf(Etc::SC_PAGESIZE) if defined?(Etc::SC_PHYS_PAGES)
    end
  end
end
