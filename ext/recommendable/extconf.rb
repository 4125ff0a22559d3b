# frozen_string_literal: true

require "mkmf"
require "rb_sys/mkmf"

needed = Gem::Version.new(File.read("#{__dir__}/../../Cargo.toml")[/^rust-version = "(.*)"/, 1])
cargo = ENV.fetch("CARGO", "cargo")
found = IO.popen([cargo, "--version"], &:read)[/\d+\.\d+\.\d+/] if find_executable(cargo)
usable = found && Gem::Version.new(found) >= needed

unless usable
  warn <<~TEXT
    recommendable needs Rust #{needed} or later, and #{found ? "cargo is #{found}" : "cargo is not on PATH"}.
    A toolchain for this build alone will be fetched from https://rustup.rs, with curl.
    If that fails, install Rust yourself, or use a precompiled gem: see docs/deploying.md.
  TEXT
end

create_rust_makefile("recommendable/recommendable") do |rust|
  rust.force_install_rust_toolchain = "stable" unless usable
end
