//! The choice of algorithm, and its settings.

use crate::dataset::{Scale, Split};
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
    Trending,
}

impl Algorithm {
    /// Whether content is added to its scores. The similar items of `:item_knn` are blended already.
    pub(super) fn adds_content(self) -> bool {
        matches!(self, Self::Ridge | Self::UserKnn | Self::Als | Self::Svd)
    }
}

/// How one way of using time is set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dial {
    /// By the backtest.
    Auto,
    Off,
    Pinned(f64),
}

#[derive(Clone, Copy, Debug)]
pub struct TimeOptions {
    /// How fast a user's older ratings lose their say.
    pub recency: Dial,
    /// The half-life of a trend, in the unit of the times.
    pub trend: Dial,
    /// Whether a list that includes seen items ranks them as repeats.
    pub repeats: bool,
    /// How the backtest holds ratings out.
    pub split: Split,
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
    pub time: TimeOptions,
}
