//! Scoring for a history in order: newer items count for more, and the newest add their directed lists too.

use crate::Result;
use crate::lists::Neighbor;
use crate::ranking::algorithms::item_lists::WeightedLists;
use crate::ranking::list_source::{ListKind, ListSource};
use crate::ranking::scorer::{Assessment, Scorer, Taste};

/// So many of the newest items add their directed lists.
const NEWEST: u32 = 20;
/// A directed list counts half as much for each so many newer items.
const HALVING_PLACES: f32 = 2.0;
/// The directed lists' share is w = 1 − e^(−3α), so that one number says how much order matters.
const HANDOVER: f32 = 3.0;

/// The 1 − w.
pub fn undirected_share(strength: f32) -> f32 {
    (-HANDOVER * strength).exp()
}

#[derive(Clone, Copy, Debug)]
pub struct Recency {
    /// The α: an item with p newer ones counts (1 + p)^−α.
    pub strength: f32,
    /// The number of items, which is where the directed lists start.
    pub items: u32,
}

impl Scorer for Recency {
    fn assess<'a>(&'a self, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Box<dyn Assessment + 'a>> {
        let share = undirected_share(self.strength);
        let place = |position: usize| taste.places[position] as f32;
        let undirected =
            |position: usize| share * taste.weights[position] * (1.0 + place(position)).powf(-self.strength);
        let directed = |&position: &usize| (1.0 - share) * (-place(position) / HALVING_PLACES).exp2();

        let all = 0..taste.items.len();
        let is_new_like = |&position: &usize| taste.places[position] < NEWEST && taste.weights[position] > 0.0;
        let newest: Vec<_> = all.clone().filter(is_new_like).collect();
        let mut owners = taste.items.clone();
        owners.extend(newest.iter().map(|&position| self.items + taste.items[position]));
        let weights = all.map(undirected).chain(newest.iter().map(directed)).collect();
        let lists = WeightedLists::new(source.fetch(ListKind::Items, &owners)?, weights);
        Ok(Box::new(BothLists { lists, newest }))
    }
}

struct BothLists<'a> {
    /// One for each of the taste's items, and then one for each of the newest.
    lists: WeightedLists<'a>,
    /// Positions in the taste.
    newest: Vec<usize>,
}

impl Assessment for BothLists<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        self.lists.scores()
    }

    fn shares(&self, item: u32) -> Vec<f32> {
        let mut shares = self.lists.shares(item);
        let directed = shares.split_off(shares.len() - self.newest.len());
        self.newest.iter().zip(directed).for_each(|(&position, share)| shares[position] += share);
        shares
    }
}
