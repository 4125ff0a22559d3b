//! Recommendations.

mod als;
mod blended;
mod friends;
mod item_lists;
mod options;
mod popular;
mod pure_svd;
mod ranker;
mod ridge;
mod selection;
mod shelf;
mod user_knn;

pub use options::{Algorithm, Options};
pub use ranker::Ranker;
pub use selection::Request;
pub use shelf::{Shelf, Shelves};
