//! The dense arithmetic that models and embeddings share.

pub mod factors;
pub mod implicit_als;
pub mod least_squares;
pub mod rating_matrices;
pub mod regression;
pub mod vectors;
