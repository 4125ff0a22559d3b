//! A ranker as it is stored. Its lists are stored apart, one to a row.

use serde::{Deserialize, Serialize};

use super::parts::{StoredEntry, StoredFactors, StoredKeys, StoredScale};
use super::timing::StoredTiming;
use crate::algebra::implicit_als::{Confidence, ImplicitAls};
use crate::ranking::algorithms::friends::Friends;
use crate::ranking::algorithms::pure_svd::PureSvd;
use crate::ranking::algorithms::user_knn::UserKnn;
use crate::ranking::{Method, Ranker};

#[derive(Serialize, Deserialize)]
pub struct StoredRanker<'a> {
    pub items: StoredKeys<'a>,
    pub scale: StoredScale,
    pub popular: Vec<StoredEntry>,
    pub method: StoredMethod<'a>,
    pub blended: bool,
    pub timing: StoredTiming<'a>,
}

/// Stored by position, so new ones go last.
#[derive(Serialize, Deserialize)]
pub enum StoredMethod<'a> {
    Popular,
    ItemLists,
    UserKnn { users: StoredKeys<'a>, neighbors: usize, min_overlap: u32, min_votes: u32 },
    Als { items: StoredFactors<'a>, gram: Vec<f32>, regularization: f32, boost: f32 },
    Svd { directions: StoredFactors<'a> },
    FriendsOfFriends { min_friends: f32 },
    Trending,
}

impl<'a> From<&'a Ranker> for StoredRanker<'a> {
    fn from(ranker: &'a Ranker) -> Self {
        Self {
            items: ranker.items().into(),
            scale: ranker.scale.into(),
            popular: ranker.popular.iter().map(Into::into).collect(),
            method: (&ranker.method).into(),
            blended: ranker.blended,
            timing: (&ranker.timing).into(),
        }
    }
}

impl From<StoredRanker<'_>> for Ranker {
    fn from(stored: StoredRanker<'_>) -> Self {
        Self {
            items: stored.items.into(),
            scale: stored.scale.into(),
            popular: stored.popular.into_iter().map(Into::into).collect(),
            method: stored.method.into(),
            blended: stored.blended,
            timing: stored.timing.into(),
        }
    }
}

impl<'a> From<&'a Method> for StoredMethod<'a> {
    fn from(method: &'a Method) -> Self {
        match method {
            Method::Popular => Self::Popular,
            Method::Trending => Self::Trending,
            Method::ItemLists => Self::ItemLists,
            Method::UserKnn(model) => Self::UserKnn {
                users: model.users.as_ref().into(),
                neighbors: model.neighbors,
                min_overlap: model.min_overlap,
                min_votes: model.min_votes,
            },
            Method::Als(ImplicitAls { items, problem }) => Self::Als {
                items: items.into(),
                gram: problem.gram.clone(),
                regularization: problem.regularization,
                boost: problem.boost,
            },
            Method::Svd(PureSvd { directions }) => Self::Svd { directions: directions.into() },
            Method::FriendsOfFriends(model) => Self::FriendsOfFriends { min_friends: model.min_friends },
        }
    }
}

impl From<StoredMethod<'_>> for Method {
    fn from(stored: StoredMethod<'_>) -> Self {
        match stored {
            StoredMethod::Popular => Self::Popular,
            StoredMethod::Trending => Self::Trending,
            StoredMethod::ItemLists => Self::ItemLists,
            StoredMethod::UserKnn { users, neighbors, min_overlap, min_votes } => {
                Self::UserKnn(UserKnn { users: users.into(), neighbors, min_overlap, min_votes })
            }
            StoredMethod::Als { items, gram, regularization, boost } => {
                Self::Als(ImplicitAls { items: items.into(), problem: Confidence { gram, regularization, boost } })
            }
            StoredMethod::Svd { directions } => Self::Svd(PureSvd { directions: directions.into() }),
            StoredMethod::FriendsOfFriends { min_friends } => Self::FriendsOfFriends(Friends { min_friends }),
        }
    }
}
