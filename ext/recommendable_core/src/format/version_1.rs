//! Format 1, which is only read: what it wrote differently, and what that comes to in the newest format.
//!
//! Partitions, and the `Stored` structs that are used here, have not changed since.

use serde::Deserialize;

use super::parts::{StoredEntries, StoredEntry, StoredFactors, StoredKeys, StoredScale};
use super::predictor::{StoredPredictor, StoredPrior, StoredStandard};
use super::ranker::{StoredMethod, StoredRanker};
use super::snapshot::{StoredBlend, StoredRatings, StoredSnapshot};
use crate::dataset::scale::{Opinions, Scale};

#[derive(Deserialize)]
pub struct Ranker {
    items: StoredKeys<'static>,
    preference: Preference,
    popular: Vec<Entry>,
    method: Method,
}

impl From<Ranker> for StoredRanker<'_> {
    fn from(old: Ranker) -> Self {
        Self {
            items: old.items,
            scale: old.preference.into(),
            popular: old.popular.into_iter().map(Into::into).collect(),
            blended: matches!(old.method, Method::Blended { .. }),
            method: old.method.into(),
            timing: Default::default(),
        }
    }
}

#[derive(Deserialize)]
enum Method {
    Popular,
    ItemLists,
    UserKnn {
        users: StoredKeys<'static>,
        neighbors: usize,
        min_overlap: u32,
    },
    Als {
        items: StoredFactors<'static>,
        gram: Vec<f32>,
        regularization: f32,
        boost: f32,
    },
    Svd {
        directions: StoredFactors<'static>,
    },
    FriendsOfFriends {
        min_friends: f32,
    },
    /// The number of the content's lists always followed from the inner method, as it does in `stored_kind`.
    Blended {
        inner: Box<Method>,
        _content_lists: usize,
    },
}

impl From<Method> for StoredMethod<'_> {
    fn from(old: Method) -> Self {
        match old {
            Method::Popular => Self::Popular,
            Method::ItemLists => Self::ItemLists,
            // One vote was enough to make an item known.
            Method::UserKnn { users, neighbors, min_overlap } => {
                Self::UserKnn { users, neighbors, min_overlap, min_votes: 1 }
            }
            Method::Als { items, gram, regularization, boost } => Self::Als { items, gram, regularization, boost },
            Method::Svd { directions } => Self::Svd { directions },
            Method::FriendsOfFriends { min_friends } => Self::FriendsOfFriends { min_friends },
            Method::Blended { inner, .. } => Self::from(*inner),
        }
    }
}

#[derive(Deserialize)]
pub struct Predictor {
    keys: StoredKeys<'static>,
    items: StoredFactors<'static>,
    prior: StoredPrior,
    standard: StoredStandard,
    preference: Preference,
}

impl From<Predictor> for StoredPredictor<'_> {
    fn from(mut old: Predictor) -> Self {
        // It was fitted on zeros that mean "not rated" as on any other score, so it has to read them that way too.
        if let Preference::Opinions { zero_is_unrated, .. } = &mut old.preference {
            *zero_is_unrated = false;
        }
        Self {
            rows: (0..=old.keys.len() as u32).collect(),
            keys: old.keys,
            items: old.items,
            prior: old.prior,
            standard: old.standard,
            scale: old.preference.into(),
        }
    }
}

#[derive(Deserialize)]
pub struct Snapshot {
    ratings: StoredRatings<'static>,
    blend: Option<Blend>,
}

#[derive(Deserialize)]
struct Blend {
    owners: StoredKeys<'static>,
    members: StoredKeys<'static>,
    lists: Vec<Vec<Entry>>,
    even_at: f32,
}

impl From<Snapshot> for StoredSnapshot<'_> {
    fn from(old: Snapshot) -> Self {
        Self { ratings: old.ratings, blend: old.blend.map(Into::into), idle_users: 0, idle_items: 0 }
    }
}

impl From<Blend> for StoredBlend<'_> {
    fn from(old: Blend) -> Self {
        let lists = old.lists.into_iter().map(|list| list.into_iter().map(Into::into).collect());
        Self { owners: old.owners, members: old.members, lists: StoredEntries(lists.collect()), even_at: old.even_at }
    }
}

/// What a scale was.
#[derive(Deserialize)]
enum Preference {
    Opinions { low: f64, high: f64, zero_is_unrated: bool },
    Amounts { typical: f64 },
}

impl From<Preference> for StoredScale {
    fn from(old: Preference) -> Self {
        match old {
            Preference::Opinions { low, high, zero_is_unrated } => {
                let unrated = zero_is_unrated.then_some((0.0, 0.0));
                Scale::Opinions(Opinions::between(low, high, unrated)).into()
            }
            Preference::Amounts { typical } => Self::Amounts { typical },
        }
    }
}

/// A score in the high half, with its sign bit flipped or for a negative one every bit, and an inverted index in the low.
#[derive(Deserialize)]
struct Entry(u64);

impl From<Entry> for StoredEntry {
    fn from(Entry(packed): Entry) -> Self {
        const SIGN: u32 = 1 << 31;
        let ordered = (packed >> 32) as u32;
        let bits = if ordered & SIGN == 0 { !ordered } else { ordered ^ SIGN };
        Self { index: !(packed as u32), score: f32::from_bits(bits) }
    }
}
