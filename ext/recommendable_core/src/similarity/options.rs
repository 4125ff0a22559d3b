//! The settings of a search for neighbors.

use std::sync::Arc;

use crate::dataset::Scale;
use crate::keys::Keys;
use crate::lists::Top;
use crate::{MemoryLimit, Simd};

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    Pearson,
    Cosine,
    Jaccard,
    Euclidean,
    Manhattan,
}

/// What stands in for a rating that was not given.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Missing {
    Zero,
    Ignore,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// With a scale, likes are compared by their weights. With none, scores are compared as they are.
    pub scale: Option<Scale>,
    pub metric: Metric,
    pub missing: Missing,
    pub min_overlap: u32,
    pub shrinkage: f64,
    pub min_score: f64,
    pub neighbors: usize,
    /// The records that may be shown. A list also has the best `neighbors` of these.
    pub eligible: Option<Arc<Keys>>,
    pub simd: Simd,
    pub memory_limit: MemoryLimit,
    /// How many records take the dense path. It changes speed alone, and is best left to the plan.
    pub head: Option<usize>,
}

impl Options {
    /// An empty list of some `members`.
    pub(crate) fn top(&self, members: &Keys) -> Top {
        Top::new(self.neighbors, self.min_score as f32).with_room_for(self.eligible.as_deref(), members)
    }

    pub(super) fn counts_overlap(&self) -> bool {
        self.min_overlap > 1 || self.shrinkage > 0.0
    }
}
