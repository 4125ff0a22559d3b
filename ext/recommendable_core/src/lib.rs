//! The arithmetic of recommendable. A module uses only those above it.
//!
//! | module | holds |
//! |---|---|
//! | `support` | errors, progress, memory and vector instructions |
//! | `keys` | the app's ids, and the indices that stand for them |
//! | `lists` | scored lists, and the selection of their best entries |
//! | `dataset` | ratings in memory, and what their scores say |
//! | `algebra` | vectors and solvers |
//! | `embedding` | the SVD, and clusters of its vectors |
//! | `similarity` | nearest neighbors by ratings |
//! | `content` | nearest neighbors by words, tags and spelling |
//! | `ranking` | recommendations, and the algorithms behind them |
//! | `prediction` | predicted ratings |
//! | `evaluation` | both of those, put to the test |
//! | `format` | lists and models as they are stored |
//! | `files` | ratings in text files |
//!
//! Parallel work runs on the rayon pool that the caller has installed.

#![forbid(unsafe_code)]

mod algebra;
pub mod content;
pub mod dataset;
pub mod embedding;
pub mod evaluation;
pub mod files;
pub mod format;
pub mod keys;
pub mod lists;
pub mod prediction;
pub mod ranking;
pub mod similarity;
mod support;

pub use support::error::{Error, Result};
pub use support::machine;
pub use support::memory::{HeapSize, MemoryLimit};
pub use support::progress::Progress;
pub use support::simd::Simd;
