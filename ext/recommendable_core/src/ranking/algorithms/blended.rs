//! Recommendations for and from items that have too few ratings, through the items that they resemble in content.
//!
//! What content adds is in proportion to the user's own best scores, so that it means the same for every algorithm.

use super::item_lists::WeightedLists;
use crate::Result;
use crate::lists::{Lists, Neighbor, Top, mix, sum_by_index};
use crate::ranking::list_source::{ListKind, ListSource};
use crate::ranking::scorer::{Assessment, Scorer, Taste};

/// How far content counts for an item with no rating, and with one. A rarely rated item is most often an unpopular one.
const STRENGTHS: [f32; 2] = [1.2, 0.25];
/// Content is measured against the user's score at this rank, and by itself lifts only so many items above that.
const RANK: usize = 10;
const MOST_LIFTED: usize = 2;

/// For each item, what liking it adds to those that resemble it, where either of the two is new.
pub fn lists(content: &Lists, counts: &[u32], top: &Top) -> Vec<Vec<Neighbor>> {
    let mut lists = vec![Vec::new(); counts.len()];
    for (item, &count) in (0..).zip(counts) {
        let Some(strength) = STRENGTHS.get(count as usize) else { continue };
        // An item that resembles many says less about each.
        let scale = strength / content.neighbors(item).iter().map(|other| other.score()).sum::<f32>().sqrt();
        for other in content.neighbors(item) {
            lists[other.index() as usize].push((item, scale * other.score()));
            lists[item as usize].push((other.index(), scale * other.score()));
        }
    }
    let sums = lists.into_iter().map(|terms| sum_by_index(terms.len(), terms.into_iter()));
    sums.map(|sums| top.of(sums)).collect()
}

/// Adds content to what another algorithm makes of a taste.
pub struct Blended<'a> {
    by_ratings: Box<dyn Assessment + 'a>,
    by_content: WeightedLists<'a>,
    taste: &'a Taste<'a>,
}

impl<'a> Blended<'a> {
    pub fn assess(scorer: &'a dyn Scorer, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Self> {
        let by_ratings = scorer.assess(taste, source)?;
        let by_content = WeightedLists::fetch(ListKind::Content, taste, source)?;
        Ok(Self { by_ratings, by_content, taste })
    }

    /// What the scores by content are multiplied by.
    fn content_weight(&self, by_ratings: &[Neighbor], by_content: &[Neighbor]) -> f32 {
        let reference = self.best_unseen(by_ratings, RANK).last().map_or(1.0, |scored| scored.score());
        let first_not_lifted = self.best_unseen(by_content, MOST_LIFTED + 1).get(MOST_LIFTED).copied();
        reference / first_not_lifted.map_or(1.0, |scored| (1.01 * scored.score()).max(1.0))
    }

    fn best_unseen(&self, scores: &[Neighbor], count: usize) -> Vec<Neighbor> {
        Top::new(count, 0.0).of_those(scores, |item| self.taste.items.binary_search(&item).is_err())
    }
}

impl Assessment for Blended<'_> {
    fn scores(&self) -> Vec<Neighbor> {
        let by_ratings = self.by_ratings.scores();
        let by_content = self.by_content.scores();
        mix(&by_ratings, 1.0, &by_content, self.content_weight(&by_ratings, &by_content))
    }

    fn shares(&self, item: u32) -> Vec<f32> {
        let weight = self.content_weight(&self.by_ratings.scores(), &self.by_content.scores());
        let by_ratings = self.by_ratings.shares(item).into_iter().chain(std::iter::repeat(0.0));
        let both = by_ratings.zip(self.by_content.shares(item));
        both.map(|(by_ratings, by_content)| by_ratings + weight * by_content).collect()
    }
}
