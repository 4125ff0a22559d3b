//! The settings of an SVD.

use crate::{MemoryLimit, Simd};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub factors: usize,
    /// Whether scores are amounts, which count by their logarithm.
    pub damped: bool,
    /// A record with fewer ratings has no vector, since that would point at one person or one item.
    pub min_ratings: u32,
    pub seed: u64,
    pub simd: Simd,
    pub memory_limit: MemoryLimit,
}
