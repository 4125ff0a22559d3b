//! Predicted ratings. A `Predictor` knows no users: it is asked about a `History`, so a new rating counts at once.

mod entries;
mod predictor;
mod prior;
mod standard;

pub use predictor::{Options, Predictor};
pub(crate) use prior::Prior;
pub(crate) use standard::Standard;
