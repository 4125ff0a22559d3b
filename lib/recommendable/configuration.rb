# frozen_string_literal: true

require "etc"

module Recommendable
  # App-wide settings.
  class Configuration
    RULES = {
      threads: 1..1024,
      simd: Native.simd_paths,
      batch_size: 1..5_000_000,
      memory_limit: 1..(2**62),
      reading_role: { "a role's name" => Symbol, "nil" => nil },
      with_tenant: { "a lambda" => Proc, "nil" => nil },
      dashboard_access: { "a lambda" => Proc, "nil" => nil },
      dashboard_label: { "a lambda" => Proc, "nil" => nil },
      queue: { "a queue's name" => [Symbol, String] }
    }.freeze

    CONTAINER_MEMORY = "/sys/fs/cgroup/memory.max"

    attr_reader(*RULES.keys)

    RULES.each do |name, rule|
      define_method(:"#{name}=") { |value| instance_variable_set(:"@#{name}", Check.one(name, value, rule)) }
    end

    def initialize
      @threads = Etc.nprocessors
      @simd = Native.simd_paths.first
      @batch_size = 100_000
      @memory_limit = machine_memory
      @reading_role = @with_tenant = @dashboard_access = @dashboard_label = nil
      @queue = :default
    end

    private

    # The machine's memory, or the container's share of it.
    def machine_memory
      physical = Etc.sysconf(Etc::SC_PHYS_PAGES) * Etc.sysconf(Etc::SC_PAGESIZE) if defined?(Etc::SC_PHYS_PAGES)
      container = Integer(File.read(CONTAINER_MEMORY), exception: false) if File.readable?(CONTAINER_MEMORY)
      [physical, container, RULES[:memory_limit].end].compact.min
    end
  end
end
