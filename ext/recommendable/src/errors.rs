//! The core's errors and panics as Ruby exceptions, whose classes are defined in Ruby.

use std::panic::{AssertUnwindSafe, catch_unwind};

use magnus::{Error, ExceptionClass, Module, RModule, Ruby};
use recommendable_core as core;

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
    result.map_err(|cause| {
        let class = match cause {
            core::Error::Input(_) => "InputError",
            core::Error::Limit(_) => "LimitError",
            core::Error::Format(_) => "FormatError",
            core::Error::Cancelled => "Error",
        };
        error(ruby, class, cause.to_string())
    })
}
