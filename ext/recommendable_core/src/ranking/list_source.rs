//! The lists of a ranker, which are too many to load for one user, and are fetched a few at a time.

use std::borrow::Cow;
use std::sync::Arc;

use crate::lists::{Lists, Neighbor};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListKind {
    /// For each item, what liking it adds to other items. Any directed lists follow, as if for as many items again, so
    /// that one fetch gets both.
    Items,
    /// For each item, the users who like it.
    Raters,
    /// For each user, the items that they like.
    Likes,
    /// For each item, what liking it adds to those with similar content.
    Content,
}

pub trait ListSource {
    /// The lists of some `owners`, in the same order.
    fn fetch(&self, kind: ListKind, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>>;
}

/// The lists in memory, as they were fitted.
#[derive(Default)]
pub struct FittedLists {
    kinds: Vec<(ListKind, Arc<Lists>)>,
}

impl FittedLists {
    /// Takes a list for each owner, of indices among so many `members`.
    pub(crate) fn add(&mut self, kind: ListKind, members: usize, lists: Vec<Vec<Neighbor>>) {
        self.kinds.push((kind, Arc::new(Lists::by_index(members, lists))));
    }

    /// Adds more owners to the main lists.
    pub(crate) fn extend_main(&mut self, more: Vec<Vec<Neighbor>>) {
        let (kind, main) = self.kinds.remove(0);
        let main = Arc::into_inner(main).expect("lists are extended before they are used");
        let members = main.members().len();
        let mut lists = main.into_neighbors();
        lists.extend(more);
        self.kinds.insert(0, (kind, Arc::new(Lists::by_index(members, lists))));
    }

    /// The algorithm's main lists come first.
    pub fn iter(&self) -> impl Iterator<Item = (ListKind, &Arc<Lists>)> {
        self.kinds.iter().map(|(kind, lists)| (*kind, lists))
    }
}

impl ListSource for FittedLists {
    fn fetch(&self, kind: ListKind, owners: &[u32]) -> Result<Vec<Cow<'_, [Neighbor]>>> {
        let (_, lists) = self.iter().find(|&(own, _)| own == kind).ok_or(Error::Damaged("is missing"))?;
        Ok(owners.iter().map(|&owner| lists.neighbors(owner).into()).collect())
    }
}
