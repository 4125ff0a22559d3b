//! What all the arithmetic stands on: errors, progress, memory and vector instructions. It knows nothing of ratings.

pub(crate) mod allowance;
pub(crate) mod error;
pub(crate) mod grouped;
pub mod machine;
pub(crate) mod memory;
pub(crate) mod pages;
pub(crate) mod progress;
pub(crate) mod simd;
