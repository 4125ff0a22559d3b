//! The arithmetic of recommendable. `input` fills a `dataset`. From that, `similarity` makes `lists`, `embedding` makes
//! vectors and clusters, and `models` makes recommendations and predictions, which `evaluation` puts to the test.
//! `content` makes lists from text, for a dataset to blend in.
//!
//! Parallel work runs on the rayon pool that the caller has installed.

#![forbid(unsafe_code)]

mod algebra;
pub mod content;
pub mod dataset;
pub mod embedding;
mod error;
pub mod evaluation;
mod grouped;
pub mod health;
pub mod input;
pub mod keys;
pub mod lists;
mod memory;
pub mod models;
mod pages;
mod progress;
pub mod prototypes;
pub mod simd;
pub mod similarity;
mod stored;

pub use error::{Error, Result};
pub use memory::Memory;
pub use progress::Progress;
pub use stored::Stored;
