//! Recommendations: an algorithm scores the items, and `selection` narrows, orders and fills the list.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::blended::{self, Blend, Blended};
use super::friends::{self, Friends};
use super::item_lists::ItemLists;
use super::options::{Algorithm, Options};
use super::pure_svd::PureSvd;
use super::shelf::{Shelf, Shelves};
use super::user_knn::{self, UserKnn};
use super::{popular, ridge};
use crate::Error;
use crate::algebra::implicit_als::ImplicitAls as Als;
use crate::dataset::{Dataset, History, Scale, Side, Totals};
use crate::keys::{Key, Keys};
use crate::lists::{Lists, Neighbor};
use crate::similarity::{self, Scope};
use crate::{Progress, Result};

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

/// Stored by position, so new ones go last.
#[derive(Serialize, Deserialize)]
enum Method {
    Popular,
    ItemLists(ItemLists),
    UserKnnOfFormat1(#[serde(deserialize_with = "user_knn::from_format_1")] UserKnn),
    Als(Als),
    Svd(PureSvd),
    FriendsOfFriends(Friends),
    Blended(Box<Method>, Blend),
    UserKnn(UserKnn),
}

impl Method {
    fn with_scorer<T>(&self, score: impl FnOnce(&dyn Scorer) -> T) -> Option<T> {
        match self {
            Self::Blended(inner, blend) => Some(score(&Blended(inner.scorer()?, *blend))),
            _ => self.scorer().map(score),
        }
    }

    fn scorer(&self) -> Option<&dyn Scorer> {
        match self {
            Self::Popular | Self::Blended(..) => None,
            Self::ItemLists(scorer) => Some(scorer),
            Self::FriendsOfFriends(scorer) => Some(scorer),
            Self::UserKnn(scorer) | Self::UserKnnOfFormat1(scorer) => Some(scorer),
            Self::Als(scorer) => Some(scorer),
            Self::Svd(scorer) => Some(scorer),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Ranker {
    pub(super) items: Arc<Keys>,
    pub(super) scale: Scale,
    /// Every item that has a rating, best first.
    pub(super) popular: Vec<Neighbor>,
    method: Method,
}

impl Ranker {
    /// Learns from `dataset`, which is the `whole` or some of its users.
    pub fn fit(dataset: &Dataset, whole: &Dataset, options: &Options, progress: &Progress) -> Result<(Self, Shelves)> {
        let items = dataset.keys(Side::Items).clone();
        let by_item = |lists| Lists::by_index(items.len(), lists);
        let (mut method, mut shelves) = match options.algorithm {
            Algorithm::Ridge => (Method::ItemLists(ItemLists), vec![by_item(ridge::fit(dataset, options, progress)?)]),
            Algorithm::ItemKnn => {
                let lists =
                    similarity::lists(dataset, Side::Items, &options.item_similarity, Scope::default(), progress)?;
                (Method::ItemLists(ItemLists), vec![by_item(lists.into_neighbors())])
            }
            Algorithm::UserKnn => {
                let (model, shelves) = UserKnn::fit(dataset, options, progress)?;
                (Method::UserKnn(model), shelves.into())
            }
            Algorithm::Als => (Method::Als(Als::fit(dataset, options, progress)?), Vec::new()),
            Algorithm::Svd => (Method::Svd(PureSvd::fit(dataset, options, progress)?), Vec::new()),
            Algorithm::FriendsOfFriends => {
                let friends = Friends { least: options.min_friends as f32 };
                (Method::FriendsOfFriends(friends), vec![by_item(friends::follows(dataset))])
            }
            Algorithm::Popular => (Method::Popular, Vec::new()),
        };
        // The similar items of `:item_knn` are blended already.
        let learns =
            matches!(options.algorithm, Algorithm::Ridge | Algorithm::UserKnn | Algorithm::Als | Algorithm::Svd);
        if let Some(blend) = dataset.blend().filter(|_| learns) {
            method = Method::Blended(Box::new(method), Blend { shelf: shelves.len() });
            let counts = whole.counts(Side::Items);
            let top = similarity::Options { min_score: 0.0, ..options.item_similarity.clone() }.top(&items);
            shelves.push(by_item(blended::lists(&blend.content, &counts, &top)));
        }
        Ok((
            Self { items, scale: options.scale, popular: popular::of(whole, &options.scale), method },
            Shelves::new(shelves),
        ))
    }

    /// `:item_knn` on `similar` items that were found elsewhere, or with none `:popular`.
    pub fn from_totals(totals: &Totals, similar: Option<&Lists>, scale: Scale) -> (Self, Shelves) {
        let items = totals.keys.clone();
        let popular = popular::rank(&totals.counts, &totals.sums);
        let method = if similar.is_some() { Method::ItemLists(ItemLists) } else { Method::Popular };
        let shelf = similar.map(|lists| Lists::by_index(items.len(), lists.among(&items).into_neighbors()));
        (Self { items, scale, popular, method }, Shelves::new(Vec::from_iter(shelf)))
    }

    pub fn items(&self) -> &Keys {
        &self.items
    }

    /// The score to give items that a visitor has only picked.
    pub fn full_score(&self) -> f64 {
        self.scale.full_score()
    }

    /// The items that may be recommended, in no order, and their scores.
    pub fn scores(&self, history: &History, shelf: &dyn Shelf) -> Result<Vec<Neighbor>> {
        let scores = self.method.with_scorer(|scorer| scorer.scores(&self.taste(history), shelf));
        let scores = scores.unwrap_or_else(|| Ok(self.popular.clone()))?;
        let known = scores.iter().all(|scored| (scored.index() as usize) < self.items.len());
        if known { Ok(scores) } else { Err(Error::Damaged("names an item that its build lacks")) }
    }

    pub fn popular(&self) -> &[Neighbor] {
        &self.popular
    }

    /// The history's items that add to or take from an item's score, largest share first. Empty unless the item is
    /// recommended on its score.
    pub fn explain(&self, history: &History, item: Key, shelf: &dyn Shelf) -> Result<Vec<(Key<'_>, f32)>> {
        let Some(item) = self.items.index(item) else { return Ok(Vec::new()) };
        let taste = self.taste(history);
        let shares = self.method.with_scorer(|scorer| scorer.shares(&taste, item, shelf)).unwrap_or(Ok(Vec::new()))?;
        let recommended = shares.iter().sum::<f32>() > 0.0;

        let shares = taste.items.iter().zip(shares).filter(|(_, share)| recommended && *share != 0.0);
        let mut shares: Vec<_> = shares.map(|(&own, share)| Neighbor::new(own, share)).collect();
        shares.sort_unstable_by(|a, b| b.cmp(a));
        Ok(shares.iter().map(|share| (self.items.key(share.index()), share.score())).collect())
    }

    /// The user as an item, where the algorithm takes items to be users.
    pub(super) fn own_index(&self, history: &History) -> Option<u32> {
        let user = history.user.as_ref().filter(|_| matches!(self.method, Method::FriendsOfFriends(_)))?;
        self.items.find(user.key())
    }

    fn taste<'a>(&self, history: &'a History) -> Taste<'a> {
        let (items, weights) = if matches!(self.method, Method::FriendsOfFriends(_)) {
            let own = self.own_index(history);
            history.ratings.iter().filter(|rating| Some(rating.0) != own).map(|rating| (rating.0, 1.0)).unzip()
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
        Self { items: Arc::default(), scale: Scale::Picks, popular: Vec::new(), method: Method::Popular }
    }
}
