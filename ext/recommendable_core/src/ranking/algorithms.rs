//! A file for each algorithm, with its fit and its `Scorer`. Those that fit a list for each item share `item_lists`.

pub mod als;
pub mod blended;
pub mod friends;
pub mod item_lists;
pub mod popular;
pub mod pure_svd;
pub mod ridge;
pub mod user_knn;
