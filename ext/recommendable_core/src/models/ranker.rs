//! Recommendations: an algorithm scores the items, and the ranker narrows, orders and fills the list.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::als::Als;
use super::item_lists::ItemLists;
use super::user_knn::UserKnn;
use super::{Algorithm, History, Options, Preference, Shelf, Shelves, Stored, popular, ridge};
use crate::dataset::{Dataset, Side};
use crate::keys::{Key, Keys};
use crate::lists::format::damaged;
use crate::lists::{Lists, Neighbor, Top};
use crate::{Progress, Result, similarity};

/// A history as the algorithms see it.
pub struct Taste<'a> {
    pub user: Option<Key<'a>>,
    pub items: Vec<u32>,
    /// Never zero, and negative for a dislike.
    pub weights: Vec<f32>,
}

/// All that an algorithm has to do once it is fitted.
pub trait Scorer {
    /// Items in no order. Those left out score zero.
    fn scores(&self, taste: &Taste, shelf: &dyn Shelf) -> Result<Vec<Neighbor>>;

    /// What each of the taste's items adds to one item's score.
    fn shares(&self, taste: &Taste, item: u32, shelf: &dyn Shelf) -> Result<Vec<f32>>;
}

#[derive(Serialize, Deserialize)]
enum Method {
    Popular,
    ItemLists(ItemLists),
    UserKnn(UserKnn),
    Als(Als),
}

#[derive(Serialize, Deserialize)]
pub struct Ranker {
    items: Arc<Keys>,
    preference: Preference,
    /// Every item that has a rating, best first.
    popular: Vec<Neighbor>,
    method: Method,
}

#[derive(Default)]
pub struct Request<'a> {
    pub limit: usize,
    pub among: Option<Vec<Key<'a>>>,
    pub exclude: Vec<Key<'a>>,
    pub include_seen: bool,
    /// Whether to fill a short list with popular items, scored 0.
    pub fallback: bool,
}

impl Ranker {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<(Self, Shelves)> {
        let items = dataset.keys(Side::Items).clone();
        let preference = Preference::of(dataset, options.feedback);
        let by_item = |lists| (Method::ItemLists(ItemLists), Shelves::new([Lists::by_index(items.len(), lists)]));
        let (method, shelves) = match options.algorithm {
            Algorithm::Ridge => by_item(ridge::fit(dataset, &preference, options, progress)?),
            Algorithm::ItemKnn => by_item(
                similarity::neighbors(dataset, Side::Items, &options.item_similarity, progress)?.into_neighbors(),
            ),
            Algorithm::UserKnn => {
                let (model, shelves) = UserKnn::fit(dataset, &preference, options, progress)?;
                (Method::UserKnn(model), shelves)
            }
            Algorithm::Als => (Method::Als(Als::fit(dataset, &preference, options, progress)?), Shelves::default()),
            Algorithm::Popular => (Method::Popular, Shelves::default()),
        };
        Ok((Self { items, preference, popular: popular::rank(dataset, &preference), method }, shelves))
    }

    pub fn items(&self) -> &Keys {
        &self.items
    }

    /// The score to give items that a visitor has only picked.
    pub fn full_score(&self) -> f64 {
        self.preference.full_score()
    }

    /// The items that may be recommended, in no order, and their scores.
    pub fn scores(&self, history: &History, shelf: &dyn Shelf) -> Result<Vec<Neighbor>> {
        let Some(scorer) = self.scorer() else { return Ok(self.popular.clone()) };
        let scores = scorer.scores(&self.taste(history), shelf)?;
        let known = scores.iter().all(|scored| (scored.index() as usize) < self.items.len());
        if known { Ok(scores) } else { Err(damaged("names an item that its build lacks")) }
    }

    pub fn popular(&self) -> &[Neighbor] {
        &self.popular
    }

    /// The best of `scores`, then popular items, then items in `among` that nobody has rated.
    pub fn rank<'a>(&'a self, history: &History, scores: &[Neighbor], request: &Request<'a>) -> Vec<(Key<'a>, f32)> {
        let mut barred: HashSet<u32> = request.exclude.iter().filter_map(|&key| self.items.index(key)).collect();
        if !request.include_seen {
            barred.extend(history.ratings.iter().map(|rating| rating.0).chain(history.unscored.iter().copied()));
        }
        let among: Option<HashSet<u32>> =
            request.among.as_ref().map(|keys| keys.iter().filter_map(|&key| self.items.index(key)).collect());
        let in_scope = |item: u32| among.as_ref().is_none_or(|among| among.contains(&item));

        let mut top = Top::new(request.limit, 0.0);
        for &scored in scores {
            if scored > top.floor() && !barred.contains(&scored.index()) && in_scope(scored.index()) {
                top.offer(scored);
            }
        }
        let best = top.into_sorted();
        let mut list: Vec<_> = best.iter().map(|scored| (self.items.key(scored.index()), scored.score())).collect();
        if !request.fallback || list.len() == request.limit {
            return list;
        }

        barred.extend(best.iter().map(|scored| scored.index()));
        // What the user's dislikes speak against waits until the rest has run out.
        let has_dislikes = history.ratings.iter().any(|rating| self.preference.weight(rating.1) < 0.0);
        let opposed = scores.iter().filter(|scored| has_dislikes && scored.score() < 0.0);
        let opposed: HashSet<u32> = opposed.map(|scored| scored.index()).collect();
        let popular = self.popular.iter().map(|scored| scored.index());
        let popular = popular.clone().filter(|item| !opposed.contains(item)).chain(popular);
        let filler = popular.filter(|&item| in_scope(item) && barred.insert(item));
        list.extend(filler.take(request.limit - list.len()).map(|item| (self.items.key(item), 0.0)));

        let is_free = |key: &Key| match self.items.index(*key) {
            Some(item) => !barred.contains(&item),
            None => {
                !request.exclude.contains(key)
                    && (request.include_seen || history.unknown.iter().all(|seen| seen.key() != *key))
            }
        };
        let mut unrated: Vec<_> = request.among.iter().flatten().copied().filter(is_free).collect();
        unrated.sort_unstable();
        unrated.dedup();
        list.extend(unrated.into_iter().take(request.limit - list.len()).map(|key| (key, 0.0)));
        list
    }

    /// The history's items that add to or take from an item's score, largest share first. Empty unless the item is
    /// recommended on its score.
    pub fn explain(&self, history: &History, item: Key, shelf: &dyn Shelf) -> Result<Vec<(Key<'_>, f32)>> {
        let (Some(scorer), Some(item)) = (self.scorer(), self.items.index(item)) else { return Ok(Vec::new()) };
        let taste = self.taste(history);
        let shares = scorer.shares(&taste, item, shelf)?;
        let recommended = shares.iter().sum::<f32>() > 0.0;

        let shares = taste.items.iter().zip(shares).filter(|(_, share)| recommended && *share != 0.0);
        let mut shares: Vec<_> = shares.map(|(&own, share)| Neighbor::new(own, share)).collect();
        shares.sort_unstable_by(|a, b| b.cmp(a));
        Ok(shares.iter().map(|share| (self.items.key(share.index()), share.score())).collect())
    }

    fn scorer(&self) -> Option<&dyn Scorer> {
        match &self.method {
            Method::Popular => None,
            Method::ItemLists(scorer) => Some(scorer),
            Method::UserKnn(scorer) => Some(scorer),
            Method::Als(scorer) => Some(scorer),
        }
    }

    fn taste<'a>(&self, history: &'a History) -> Taste<'a> {
        let weighted = history.recent().into_iter().map(|(item, score)| (item, self.preference.weight(score)));
        let (items, weights) = weighted.filter(|&(_, weight)| weight != 0.0).unzip();
        Taste { user: history.user.as_ref().map(|user| user.key()), items, weights }
    }
}

impl Stored for Ranker {}

/// Adds up terms by index.
pub fn totals(capacity: usize, terms: impl Iterator<Item = (u32, f32)>) -> Vec<Neighbor> {
    let mut sums = HashMap::<u32, f32>::with_capacity_and_hasher(capacity, Default::default());
    terms.for_each(|(index, term)| *sums.entry(index).or_default() += term);
    sums.into_iter().map(|(index, sum)| Neighbor::new(index, sum)).collect()
}
