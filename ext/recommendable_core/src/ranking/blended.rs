//! Recommendations for and from items that have too few ratings, through the items that they resemble in content.
//!
//! What content adds is in proportion to the user's own best scores, so that it means the same for every algorithm.

use serde::{Deserialize, Serialize};

use super::item_lists;
use super::ranker::{Scorer, Taste};
use super::shelf::Shelf;
use crate::Result;
use crate::lists::{Lists, Neighbor, Top, sum_by_index};

/// How far content counts for an item with no rating, and with one. A rarely rated item is most often an unpopular one.
const STRENGTHS: [f32; 2] = [1.2, 0.25];
/// Content is measured against the user's score at this rank, and by itself lifts only so many items above that.
const RANK: usize = 10;
const MOST_LIFTED: usize = 2;

/// Where the lists are.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blend {
    pub shelf: usize,
}

/// For each item, what liking it adds to those that resemble it, where either of the two is new.
pub fn lists(content: &Lists, counts: &[u32], top: &Top) -> Vec<Vec<Neighbor>> {
    let mut lists = vec![Vec::new(); counts.len()];
    for (item, strength) in (0..).zip(counts).filter_map(|(item, &count)| Some((item, STRENGTHS.get(count as usize)?)))
    {
        // An item that resembles many says less about each.
        let scale = strength / content.neighbors(item).iter().map(|other| other.score()).sum::<f32>().sqrt();
        for other in content.neighbors(item) {
            lists[other.index() as usize].push((item, scale * other.score()));
            lists[item as usize].push((other.index(), scale * other.score()));
        }
    }
    lists.into_iter().map(|terms| top.of(sum_by_index(terms.len(), terms.into_iter()))).collect()
}

pub struct Blended<'a>(pub &'a dyn Scorer, pub Blend);

/// What the scores `added` by content are multiplied by.
fn scale(taste: &Taste, scores: &[Neighbor], added: &[Neighbor]) -> f32 {
    let best = |scores: &[Neighbor], count| {
        let mut top = Top::new(count, 0.0);
        for &scored in scores {
            if scored > top.floor() && taste.items.binary_search(&scored.index()).is_err() {
                top.offer(scored);
            }
        }
        top.into_sorted()
    };
    let reference = best(scores, RANK).last().map_or(1.0, |scored| scored.score());
    reference / best(added, MOST_LIFTED + 1).get(MOST_LIFTED).map_or(1.0, |added| (1.01 * added.score()).max(1.0))
}

impl Scorer for Blended<'_> {
    fn scores(&self, taste: &Taste, shelf: &dyn Shelf) -> Result<Vec<Neighbor>> {
        let scores = self.0.scores(taste, shelf)?;
        let added = item_lists::scores(taste, &shelf.fetch(self.1.shelf, &taste.items)?);
        let scale = scale(taste, &scores, &added);
        let terms = scores.iter().map(|scored| (scored.index(), scored.score()));
        Ok(sum_by_index(scores.len(), terms.chain(added.iter().map(|added| (added.index(), scale * added.score())))))
    }

    fn shares(&self, taste: &Taste, item: u32, shelf: &dyn Shelf) -> Result<Vec<f32>> {
        let lists = shelf.fetch(self.1.shelf, &taste.items)?;
        let scale = scale(taste, &self.0.scores(taste, shelf)?, &item_lists::scores(taste, &lists));
        let own = self.0.shares(taste, item, shelf)?.into_iter().chain(std::iter::repeat(0.0));
        let shares = own.zip(item_lists::shares(taste, item, &lists));
        Ok(shares.map(|(own, added)| own + scale * added).collect())
    }
}
