//! Ratings in memory: one score for each pair of user and item, in five bytes where the scores are stars.

mod builder;
mod duplicates;
mod scores;

use std::ops::Range;
use std::sync::Arc;

pub use builder::{Builder, Rating};
pub use duplicates::Duplicates;
pub(crate) use scores::{Halves, Scores};
use sprs::CsMatBase;

use crate::keys::Keys;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Users,
    Items,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Users => Self::Items,
            Self::Items => Self::Users,
        }
    }
}

/// What became of the rows that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub rows: u64,
    /// Merged into another row for the same pair.
    pub duplicates: u64,
    pub null_key: u64,
    /// NULL, NaN or infinite.
    pub no_score: u64,
    /// The user or the item no longer exists.
    pub orphaned: u64,
}

/// Who rated what, a row for each user. Scores lie beside it in the same order, because their type varies.
type Pattern = CsMatBase<(), u32, Vec<usize>, Vec<u32>, Vec<()>, usize>;

pub struct Dataset {
    users: Arc<Keys>,
    items: Arc<Keys>,
    pattern: Pattern,
    scores: Scores,
    /// Each item's number of ratings.
    popularity: Vec<u32>,
    tally: Tally,
    /// Users who gave an item different scores, with no time to say which came last.
    undecided: Vec<u32>,
}

impl Dataset {
    pub fn keys(&self, side: Side) -> &Arc<Keys> {
        match side {
            Side::Users => &self.users,
            Side::Items => &self.items,
        }
    }

    /// The number of ratings.
    pub fn len(&self) -> usize {
        self.pattern.nnz()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn undecided_users(&self) -> &[u32] {
        &self.undecided
    }

    /// A user's items in order, each with its score.
    pub fn ratings(&self, user: u32) -> impl ExactSizeIterator<Item = (u32, f64)> {
        self.row(user).map(|position| (self.pattern.indices()[position], self.scores.get(position)))
    }

    /// Takes over the scores that `newer` has for the same pairs.
    pub fn amend(&mut self, newer: &Dataset) {
        for user in 0..newer.users.len() as u32 {
            let Some(own_user) = self.users.index(newer.users.key(user)) else { continue };
            for (item, score) in newer.ratings(user) {
                let own_item = self.items.index(newer.items.key(item));
                if let Some(position) = own_item.and_then(|item| self.pattern.nnz_index(own_user as _, item as _)) {
                    self.scores.set(position.0, score);
                }
            }
        }
    }

    /// The number of ratings of each user or item.
    pub(crate) fn counts(&self, side: Side) -> Vec<u32> {
        match side {
            Side::Users => (0..self.users.len() as u32).map(|user| self.row(user).len() as u32).collect(),
            Side::Items => self.popularity.clone(),
        }
    }

    /// Where a user's ratings lie in `rated_items` and `scores`.
    #[inline]
    pub(crate) fn row(&self, user: u32) -> Range<usize> {
        self.pattern.indptr().outer_inds_sz(user as usize)
    }

    pub(crate) fn rated_items(&self) -> &[u32] {
        self.pattern.indices()
    }

    pub(crate) fn scores(&self) -> &Scores {
        &self.scores
    }
}
