# frozen_string_literal: true

require "mkmf"
require "rb_sys/mkmf"

unless find_executable(ENV.fetch("CARGO", "cargo"))
  abort "recommendable compiles Rust code when it is installed, but cargo is not on PATH. " \
        "Install Rust 1.89 or later from https://rustup.rs and try again."
end

create_rust_makefile("recommendable/recommendable")
