//! The arithmetic of recommendable: `input` fills a `dataset`, from which `similarity` makes `lists`, and `models`
//! makes recommendations and predictions, which `evaluation` puts to the test.
//!
//! Parallel work runs on the rayon pool that the caller has installed.

#![forbid(unsafe_code)]

pub mod dataset;
mod error;
pub mod evaluation;
mod grouped;
pub mod input;
pub mod keys;
pub mod lists;
mod memory;
pub mod models;
mod pages;
mod progress;
pub mod simd;
pub mod similarity;

pub use error::{Error, Result};
pub use memory::Memory;
pub use progress::Progress;
