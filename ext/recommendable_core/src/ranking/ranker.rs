//! A model that scores items for any history, and says why.

use std::sync::Arc;

use super::algorithms::blended::{self, Blended};
use super::algorithms::popular;
use super::list_source::{FittedLists, ListKind, ListSource};
use super::method::Method;
use super::options::Options;
use super::scorer::{Assessment, Taste};
use crate::dataset::{Dataset, History, Scale, Side, Totals};
use crate::keys::{Key, Keys};
use crate::lists::{Lists, Neighbor, sort_best_first};
use crate::support::memory::vec_bytes;
use crate::{Error, HeapSize, Progress, Result, similarity};

pub struct Ranker {
    pub(crate) items: Arc<Keys>,
    pub(crate) scale: Scale,
    /// Every item that has a rating, best first.
    pub(crate) popular: Vec<Neighbor>,
    pub(crate) method: Method,
    /// Whether there are lists of `ListKind::Content`, which add to the method's scores.
    pub(crate) blended: bool,
}

/// A ranker and its lists, which are stored apart. One that was loaded has no lists.
#[derive(Default)]
pub struct Fitted {
    pub ranker: Ranker,
    pub lists: FittedLists,
}

impl Ranker {
    /// Learns from `dataset`, which is the `whole` or some of its users.
    pub fn fit(dataset: &Dataset, whole: &Dataset, options: &Options, progress: &Progress) -> Result<Fitted> {
        let items = dataset.keys(Side::Items).clone();
        let mut lists = FittedLists::default();
        let method = Method::fit(dataset, options, &mut lists, progress)?;

        let blend = dataset.blend().filter(|_| options.algorithm.adds_content());
        if let Some(blend) = blend {
            let counts = whole.counts(Side::Items);
            let positive = similarity::Options { min_score: 0.0, ..options.item_similarity.clone() };
            lists.add(ListKind::Content, items.len(), blended::lists(&blend.content, &counts, &positive.top(&items)));
        }

        let popular = popular::of(whole, &options.scale);
        let ranker = Self { items, scale: options.scale, popular, method, blended: blend.is_some() };
        Ok(Fitted { ranker, lists })
    }

    /// `:item_knn` on `similar` items that were found elsewhere, or with none `:popular`.
    pub fn from_totals(totals: &Totals, similar: Option<&Lists>, scale: Scale) -> Fitted {
        let items = totals.keys.clone();
        let mut lists = FittedLists::default();
        let method = match similar {
            Some(similar) => {
                lists.add(ListKind::Items, items.len(), similar.among(&items).into_neighbors());
                Method::ItemLists
            }
            None => Method::Popular,
        };
        let popular = popular::rank(&totals.counts, &totals.sums);
        Fitted { ranker: Self { items, scale, popular, method, blended: false }, lists }
    }

    pub fn items(&self) -> &Keys {
        &self.items
    }

    /// The score to give items that a visitor has only picked.
    pub fn full_score(&self) -> f64 {
        self.scale.full_score()
    }

    pub fn popular(&self) -> &[Neighbor] {
        &self.popular
    }

    /// The items that may be recommended, in no order, and their scores.
    pub fn scores(&self, history: &History, source: &dyn ListSource) -> Result<Vec<Neighbor>> {
        let taste = self.taste(history);
        let scores = match self.assess(&taste, source)? {
            Some(assessment) => assessment.scores(),
            None => self.popular.clone(),
        };
        if scores.iter().any(|scored| scored.index() as usize >= self.items.len()) {
            return Err(Error::Damaged("names an item that its build lacks"));
        }
        Ok(scores)
    }

    /// The history's items that add to or take from an item's score, largest share first. Empty unless the item is
    /// recommended on its score.
    pub fn explain(&self, history: &History, item: Key, source: &dyn ListSource) -> Result<Vec<(Key<'_>, f32)>> {
        let Some(item) = self.items.index(item) else { return Ok(Vec::new()) };
        let taste = self.taste(history);
        let Some(assessment) = self.assess(&taste, source)? else { return Ok(Vec::new()) };
        let shares = assessment.shares(item);
        let is_recommended = shares.iter().sum::<f32>() > 0.0;
        if !is_recommended {
            return Ok(Vec::new());
        }

        let shares = taste.items.iter().zip(shares).filter(|&(_, share)| share != 0.0);
        let mut shares: Vec<_> = shares.map(|(&own, share)| Neighbor::new(own, share)).collect();
        sort_best_first(&mut shares);
        Ok(shares.iter().map(|share| (self.items.key(share.index()), share.score())).collect())
    }

    /// The user as an item, where the algorithm takes items to be users.
    pub(super) fn own_index(&self, history: &History) -> Option<u32> {
        let user = history.user.as_ref().filter(|_| self.method.items_are_users())?;
        self.items.find(user.key())
    }

    fn assess<'a>(&'a self, taste: &'a Taste, source: &'a dyn ListSource) -> Result<Option<Box<dyn Assessment + 'a>>> {
        match self.method.scorer() {
            Some(scorer) if self.blended => Ok(Some(Box::new(Blended::assess(scorer, taste, source)?))),
            Some(scorer) => scorer.assess(taste, source).map(Some),
            None => Ok(None),
        }
    }

    fn taste<'a>(&self, history: &'a History) -> Taste<'a> {
        let (items, weights) = if self.method.items_are_users() {
            let own = self.own_index(history);
            let followed = history.ratings.iter().map(|&(item, _)| item);
            followed.filter(|&item| Some(item) != own).map(|item| (item, 1.0)).unzip()
        } else {
            let weighted = history.recent().into_iter().map(|(item, score)| (item, self.scale.weight(score) as f32));
            weighted.filter(|&(_, weight)| weight != 0.0).unzip()
        };
        Taste { user: history.user.as_ref().map(|user| user.key()), items, weights }
    }
}

/// Knows no items.
impl Default for Ranker {
    fn default() -> Self {
        Self {
            items: Arc::default(),
            scale: Scale::Picks,
            popular: Vec::new(),
            method: Method::Popular,
            blended: false,
        }
    }
}

impl HeapSize for Fitted {
    fn heap_bytes(&self) -> usize {
        let Ranker { items, popular, method, .. } = &self.ranker;
        let lists: usize = self.lists.iter().map(|(_, lists)| lists.heap_bytes()).sum();
        items.heap_bytes() + vec_bytes(popular) + method.heap_bytes() + lists
    }
}
