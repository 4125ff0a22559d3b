//! All that an algorithm has to do once it is fitted.

use super::list_source::ListSource;
use crate::Result;
use crate::keys::Key;
use crate::lists::Neighbor;

/// A history as the algorithms see it.
pub struct Taste<'a> {
    pub user: Option<Key<'a>>,
    /// Ascending.
    pub items: Vec<u32>,
    /// One for each item. Never zero, and negative for a dislike.
    pub weights: Vec<f32>,
    /// For each item, how many of the others are newer. It is empty for a history with no order.
    pub places: Vec<u32>,
}

impl Taste<'_> {
    pub fn weighted_items(&self) -> impl Iterator<Item = (u32, f32)> {
        self.items.iter().copied().zip(self.weights.iter().copied())
    }
}

pub trait Scorer {
    /// Fetches the lists that a taste needs. A fetch may be a query, so it is done once and apart from the arithmetic.
    fn assess<'a>(&'a self, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>>;
}

/// What a scorer makes of one taste.
pub trait Assessment {
    /// Items in no order. Those left out score zero.
    fn scores(&self) -> Vec<Neighbor>;

    /// What each of the taste's items adds to one item's score. It may be empty for an item that is left out.
    fn shares(&self, item: u32) -> Vec<f32>;
}
