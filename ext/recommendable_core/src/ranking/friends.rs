//! `:friends_of_friends`, where items are users too: each person followed adds 1 to each that they follow.

use serde::{Deserialize, Serialize};

use super::item_lists::ItemLists;
use super::ranker::{Scorer, Taste};
use super::shelf::Shelf;
use crate::Result;
use crate::dataset::{Dataset, Side};
use crate::lists::Neighbor;

#[derive(Serialize, Deserialize)]
pub struct Friends {
    /// The fewest friends who can make someone known.
    pub least: f32,
}

impl Scorer for Friends {
    fn scores(&self, taste: &Taste, shelf: &dyn Shelf) -> Result<Vec<Neighbor>> {
        Ok(ItemLists.scores(taste, shelf)?.into_iter().filter(|person| person.score() >= self.least).collect())
    }

    fn shares(&self, taste: &Taste, item: u32, shelf: &dyn Shelf) -> Result<Vec<f32>> {
        let shares = ItemLists.shares(taste, item, shelf)?;
        Ok(if shares.iter().sum::<f32>() >= self.least { shares } else { Vec::new() })
    }
}

/// For each item, the others that they follow.
pub fn follows(dataset: &Dataset) -> Vec<Vec<Neighbor>> {
    let (users, items) = (dataset.keys(Side::Users), dataset.keys(Side::Items));
    let list = |item: u32| {
        let followed = users.find(items.key(item)).into_iter().flat_map(|user| dataset.ratings(user));
        followed.filter(|other| other.0 != item).map(|other| Neighbor::new(other.0, 1.0)).collect()
    };
    (0..items.len() as u32).map(list).collect()
}
