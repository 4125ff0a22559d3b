//! Nearest neighbors of items or of users, with exact scores.
//!
//! The side being compared is called *records*, and the other side *raters*. Records are ranked by their number of
//! ratings. The popular ones, the head, go through the SIMD kernel in `dense`; pairs within the long tail go through
//! `sparse` or `anchored`; `plan` draws the line, and `room` sees that they fit in memory. All take their arithmetic
//! from a `Measure`. A `Scope` narrows a search to some of the lists, or through a `Partition` to the likeliest pairs.
//!
//! A new metric is a variant of `Metric` in `options`, a `Measure` in `measure`, and an arm in `search`.

mod anchored;
mod block;
mod cell;
mod columns;
mod dense;
mod gram;
mod hubs;
mod inputs;
mod kept;
mod kernel;
mod measure;
mod options;
mod pair_scorer;
mod partition;
mod partitioning;
mod plan;
mod products;
mod room;
mod schedule;
mod scope;
mod search;
mod shared_tops;
mod sieve;
mod sparse;

pub(crate) use gram::{Gram, GramReader};
pub use options::{Metric, Missing, Options};
pub use partition::Partition;
pub use partitioning::Search;
pub use scope::{Owners, Scope};
pub use search::{lists, neighbors};
