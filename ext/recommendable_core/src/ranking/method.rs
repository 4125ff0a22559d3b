//! A fitted algorithm: the one place that knows them all.

use super::algorithms::friends::{self, Friends};
use super::algorithms::item_lists::ItemLists;
use super::algorithms::pure_svd::PureSvd;
use super::algorithms::user_knn::UserKnn;
use super::algorithms::{als, ridge};
use super::list_source::{FittedLists, ListKind};
use super::options::{Algorithm, Options};
use super::scorer::Scorer;
use crate::algebra::implicit_als::ImplicitAls;
use crate::dataset::{Dataset, Side};
use crate::similarity::{self, Scope};
use crate::{HeapSize, Progress, Result};

pub enum Method {
    Popular,
    Trending,
    /// Both `:ridge` and `:item_knn`, which differ only in the lists that they fit.
    ItemLists,
    UserKnn(UserKnn),
    Als(ImplicitAls),
    Svd(PureSvd),
    FriendsOfFriends(Friends),
}

impl Method {
    /// Adds the algorithm's lists, if it has any, to `lists`.
    pub fn fit(dataset: &Dataset, options: &Options, lists: &mut FittedLists, progress: &Progress) -> Result<Self> {
        let items = dataset.keys(Side::Items).len();
        let method = match options.algorithm {
            Algorithm::Ridge => {
                lists.add(ListKind::Items, items, ridge::fit(dataset, options, progress)?);
                Self::ItemLists
            }
            Algorithm::ItemKnn => {
                let search = &options.item_similarity;
                let similar = similarity::lists(dataset, Side::Items, search, Scope::default(), progress)?;
                lists.add(ListKind::Items, items, similar.into_neighbors());
                Self::ItemLists
            }
            Algorithm::UserKnn => Self::UserKnn(UserKnn::fit(dataset, options, lists, progress)?),
            Algorithm::Als => Self::Als(als::fit(dataset, options, progress)?),
            Algorithm::Svd => Self::Svd(PureSvd::fit(dataset, options, progress)?),
            Algorithm::FriendsOfFriends => {
                lists.add(ListKind::Items, items, friends::follows(dataset));
                Self::FriendsOfFriends(Friends { min_friends: options.min_friends as f32 })
            }
            Algorithm::Popular => Self::Popular,
            Algorithm::Trending => Self::Trending,
        };
        Ok(method)
    }

    /// None if every user gets the same scores.
    pub(super) fn scorer(&self) -> Option<&dyn Scorer> {
        match self {
            Self::Popular | Self::Trending => None,
            Self::ItemLists => Some(&ItemLists),
            Self::UserKnn(scorer) => Some(scorer),
            Self::Als(scorer) => Some(scorer),
            Self::Svd(scorer) => Some(scorer),
            Self::FriendsOfFriends(scorer) => Some(scorer),
        }
    }

    pub(super) fn items_are_users(&self) -> bool {
        matches!(self, Self::FriendsOfFriends(_))
    }
}

impl HeapSize for Method {
    fn heap_bytes(&self) -> usize {
        match self {
            Self::Popular | Self::Trending | Self::ItemLists | Self::FriendsOfFriends(_) => 0,
            Self::UserKnn(model) => model.users.heap_bytes(),
            Self::Als(model) => model.items.heap_bytes(),
            Self::Svd(model) => model.directions.heap_bytes(),
        }
    }
}
