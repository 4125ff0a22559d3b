//! `:friends_of_friends`, where items are users too: each person followed adds 1 to each that they follow.

use super::item_lists::WeightedLists;
use crate::Result;
use crate::dataset::{Dataset, Side};
use crate::lists::Neighbor;
use crate::ranking::list_source::{ListKind, ListSource};
use crate::ranking::scorer::{Assessment, Scorer, Taste};

pub struct Friends {
    /// The fewest friends who can make someone known.
    pub min_friends: f32,
}

/// For each item, the others that they follow.
pub fn follows(dataset: &Dataset) -> Vec<Vec<Neighbor>> {
    let users = dataset.keys(Side::Users);
    let items = dataset.keys(Side::Items);
    let list = |item: u32| {
        let Some(user) = users.find(items.key(item)) else { return Vec::new() };
        let followed = dataset.ratings(user).map(|(other, _)| other);
        followed.filter(|&other| other != item).map(|other| Neighbor::new(other, 1.0)).collect()
    };
    (0..items.len() as u32).map(list).collect()
}

impl Scorer for Friends {
    fn assess<'a>(&'a self, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>> {
        let follows = WeightedLists::fetch(ListKind::Items, taste, source)?;
        Ok(Box::new(FriendCounts { follows, min_friends: self.min_friends }))
    }
}

struct FriendCounts<'a> {
    follows: WeightedLists<'a>,
    min_friends: f32,
}

impl Assessment for FriendCounts<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        let mut counts = self.follows.scores();
        counts.retain(|person| person.score() >= self.min_friends);
        counts
    }

    fn shares(&self, item: u32) -> Vec<f32> {
        let shares = self.follows.shares(item);
        if shares.iter().sum::<f32>() >= self.min_friends { shares } else { Vec::new() }
    }
}
