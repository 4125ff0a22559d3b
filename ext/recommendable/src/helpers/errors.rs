//! The core's errors and panics as Ruby exceptions, whose classes are defined in Ruby.

use std::panic::{AssertUnwindSafe, catch_unwind};

use magnus::{Error, ExceptionClass, Module, RModule, Ruby};
use recommendable_core as core;
use recommendable_core::machine::Bound;

const MEGABYTE: usize = 1_000_000;
const DO_LESS: &str = "Do less with build:, scope:, neighbors: or prototypes:";
const RECOMPUTE: &str = "bin/rails recommendable:recompute";

pub fn error(ruby: &Ruby, class: &str, message: impl Into<String>) -> Error {
    let namespace = ruby.class_object().const_get::<_, RModule>("Recommendable");
    match namespace.and_then(|namespace| namespace.const_get::<_, ExceptionClass>(class)) {
        Ok(class) => Error::new(class, message.into().replace('\0', "\\0")),
        Err(error) => error,
    }
}

/// Runs core code on this thread.
pub fn guarded<T>(ruby: &Ruby, work: impl FnOnce() -> core::Result<T>) -> Result<T, Error> {
    raised(ruby, catch_unwind(AssertUnwindSafe(work)))
}

pub fn raised<T>(ruby: &Ruby, outcome: std::thread::Result<core::Result<T>>) -> Result<T, Error> {
    let result = outcome.map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        error(ruby, "Error", format!("a bug in recommendable, please report it: {}", cause.unwrap_or("no message")))
    })?;
    result.map_err(|cause| exception(ruby, cause))
}

fn exception(ruby: &Ruby, cause: core::Error) -> Error {
    match cause {
        core::Error::Canceled => error(ruby, "Error", cause.to_string()),
        core::Error::Input(message) => error(ruby, "InputError", message),
        core::Error::Limit(message) => error(ruby, "LimitError", message),
        core::Error::OverMemoryLimit { task, needed, bound, allowance } => {
            let [needed, used, limit] = [needed, allowance.used, allowance.limit].map(|bytes| bytes.div_ceil(MEGABYTE));
            let bound = match bound {
                Bound::Setting => "Recommendable.config.memory_limit",
                Bound::Container => "the container's limit",
                Bound::AddressSpace => "the limit on address space (ulimit)",
            };
            let cause = format!("{task} could take {needed} MB beside the {used} MB in use");
            error(ruby, "LimitError", format!("{cause}. {DO_LESS}, or allow more: {bound} is {limit} MB"))
        }
        core::Error::Damaged(_) => error(ruby, "FormatError", format!("{cause}. Run {RECOMPUTE}")),
        core::Error::NewerFormat(_) => {
            let newest = core::format::VERSION;
            let advice = format!("Upgrade the gem, or run {RECOMPUTE}");
            error(ruby, "FormatError", format!("{cause}, and this version of the gem reads up to {newest}. {advice}"))
        }
    }
}
