//! The arithmetic of recommendable: `input` fills a `dataset`, from which `similarity` makes `lists`.
//!
//! Parallel work runs on the rayon pool that the caller has installed.

#![forbid(unsafe_code)]

pub mod dataset;
mod error;
mod grouped;
pub mod input;
pub mod keys;
pub mod lists;
mod pages;
mod progress;
pub mod simd;
pub mod similarity;

pub use error::{Error, Result};
pub use progress::Progress;
