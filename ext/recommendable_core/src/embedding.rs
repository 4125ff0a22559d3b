//! Users and items as short vectors, from a truncated SVD of the ratings, and what is made of those vectors: clusters,
//! prototypes and a map.

mod kmeans;
mod layout;
mod matrix;
mod options;
pub mod prototypes;
mod svd;
mod vectors;

pub(crate) use kmeans::KMeans;
pub use layout::layout;
pub use options::Options;
pub(crate) use svd::{Effort, Svd};
pub use vectors::{Clusters, Embedding};
