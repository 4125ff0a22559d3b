//! Scoring for `:ridge` and `:item_knn`: each of a user's items adds its list, times its weight.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::ranker::{Scorer, Taste};
use super::shelf::Shelf;
use crate::Result;
use crate::lists::{Neighbor, sum_by_index};

#[derive(Serialize, Deserialize)]
pub struct ItemLists;

impl Scorer for ItemLists {
    fn scores(&self, taste: &Taste, shelf: &dyn Shelf) -> Result<Vec<Neighbor>> {
        Ok(scores(taste, &shelf.fetch(0, &taste.items)?))
    }

    fn shares(&self, taste: &Taste, item: u32, shelf: &dyn Shelf) -> Result<Vec<f32>> {
        Ok(shares(taste, item, &shelf.fetch(0, &taste.items)?))
    }
}

pub fn scores(taste: &Taste, lists: &[Cow<[Neighbor]>]) -> Vec<Neighbor> {
    let weighted = lists.iter().zip(&taste.weights);
    let terms =
        weighted.flat_map(|(list, &weight)| list.iter().map(move |&entry| (entry.index(), share(weight, entry))));
    sum_by_index(40 * lists.len(), terms)
}

pub fn shares(taste: &Taste, item: u32, lists: &[Cow<[Neighbor]>]) -> Vec<f32> {
    let entries = lists.iter().map(|list| list.iter().find(|entry| entry.index() == item));
    entries.zip(&taste.weights).map(|(entry, &weight)| entry.map_or(0.0, |&entry| share(weight, entry))).collect()
}

/// A dislike counts against its neighbors, and is no reason to recommend their opposites.
#[inline]
pub fn share(weight: f32, entry: Neighbor) -> f32 {
    if weight < 0.0 { weight * entry.score().max(0.0) } else { weight * entry.score() }
}
