//! The dense arithmetic that models and embeddings share.

pub mod factors;
pub mod least_squares;
pub mod vectors;
