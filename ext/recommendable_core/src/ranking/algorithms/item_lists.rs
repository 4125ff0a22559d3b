//! Scoring for `:ridge` and `:item_knn`: each of a user's items adds its list, times its weight.

use std::borrow::Cow;

use crate::Result;
use crate::lists::{Neighbor, sum_by_index, sum_in_array};
use crate::ranking::list_source::{ListKind, ListSource};
use crate::ranking::scorer::{Assessment, Scorer, Taste};

/// A guess at how many items each list adds that no other list has.
const NEW_ITEMS_A_LIST: usize = 40;
/// Passing over so many indices of an array costs about what hashing one term does.
const INDICES_A_TERM: usize = 6;

pub struct ItemLists;

impl Scorer for ItemLists {
    fn assess<'a>(&'a self, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>> {
        Ok(Box::new(WeightedLists::fetch(ListKind::Items, taste, source)?))
    }
}

/// The list of each of a taste's items.
pub struct WeightedLists<'a> {
    lists: Vec<Cow<'a, [Neighbor]>>,
    weights: Vec<f32>,
}

impl<'a> WeightedLists<'a> {
    pub fn fetch(kind: ListKind, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Self> {
        Ok(Self::new(source.fetch(kind, &taste.items)?, taste.weights.clone()))
    }

    pub fn new(lists: Vec<Cow<'a, [Neighbor]>>, weights: Vec<f32>) -> Self {
        Self { lists, weights }
    }
}

impl Assessment for WeightedLists<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        let weighted = self.lists.iter().zip(&self.weights);
        let terms =
            weighted.flat_map(|(list, &weight)| list.iter().map(move |&entry| (entry.index(), share(weight, entry))));

        let entries = self.lists.iter().flat_map(|list| list.iter());
        let end = entries.map(|entry| entry.index()).fold(0, u32::max) as usize + 1;
        let count: usize = self.lists.iter().map(|list| list.len()).sum();
        if end <= INDICES_A_TERM * count {
            sum_in_array(end, terms)
        } else {
            sum_by_index(NEW_ITEMS_A_LIST * self.lists.len(), terms)
        }
    }

    fn shares(&self, item: u32) -> Vec<f32> {
        let entries = self.lists.iter().map(|list| list.iter().find(|entry| entry.index() == item));
        entries.zip(&self.weights).map(|(entry, &weight)| entry.map_or(0.0, |&entry| share(weight, entry))).collect()
    }
}

/// A dislike counts against its neighbors, and is no reason to recommend their opposites.
#[inline]
pub fn share(weight: f32, entry: Neighbor) -> f32 {
    if weight < 0.0 { weight * entry.score().max(0.0) } else { weight * entry.score() }
}
