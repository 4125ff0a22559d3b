//! What is learned from a dataset: a `Ranker` for recommendations, and a `Predictor` for ratings.
//!
//! Neither knows users. Both are asked about a `History`, so a rating made after the fit counts at once.

mod als;
mod blended;
mod friends;
mod history;
mod item_lists;
mod popular;
mod predictor;
mod pure_svd;
mod ranker;
mod ridge;
mod selection;
mod shelf;
mod totals;
mod user_knn;

pub use history::{History, Scoring};
pub(crate) use predictor::Standard;
pub use predictor::{Predictor, PredictorOptions};
pub use ranker::Ranker;
pub use selection::Request;
pub use shelf::{Shelf, Shelves};
pub use totals::Totals;

use crate::dataset::Scale;
use crate::similarity;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Algorithm {
    Ridge,
    ItemKnn,
    UserKnn,
    Als,
    Svd,
    FriendsOfFriends,
    Popular,
}

/// Where a setting is None, the algorithm derives it from the data.
#[derive(Clone)]
pub struct Options {
    pub algorithm: Algorithm,
    pub scale: Scale,
    pub item_similarity: similarity::Options,
    pub user_neighbors: usize,
    /// The fewest friends who can make someone known.
    pub min_friends: u32,
    /// How many other items ridge predicts each item from.
    pub predictors: Option<usize>,
    pub regularization: Option<f32>,
    /// Above zero, ridge leans toward popular items; below, toward rare ones.
    pub popularity: f32,
    /// How much more ALS trusts a like than a missing rating.
    pub confidence: f32,
    /// 16, 32, 64 or 128.
    pub factors: usize,
    pub iterations: usize,
}
