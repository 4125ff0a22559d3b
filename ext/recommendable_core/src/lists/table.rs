//! A list for each record of one side.

use std::sync::Arc;

use rayon::prelude::*;

use super::neighbor::{Neighbor, mix};
use super::top::Top;
use crate::HeapSize;
use crate::keys::{Key, Keys};
use crate::support::memory::nested_vec_bytes;

/// For each of `owners`, some of `members`, best first.
pub struct Lists {
    owners: Arc<Keys>,
    members: Arc<Keys>,
    lists: Vec<Vec<Neighbor>>,
}

impl Lists {
    pub(crate) fn new(owners: &Arc<Keys>, members: &Arc<Keys>, lists: Vec<Vec<Neighbor>>) -> Self {
        assert_eq!(owners.len(), lists.len());
        Self { owners: owners.clone(), members: members.clone(), lists }
    }

    /// Lists that are stored by index, for a model that has the keys.
    pub(crate) fn by_index(members: usize, lists: Vec<Vec<Neighbor>>) -> Self {
        Self { owners: Arc::new(Keys::serial(lists.len())), members: Arc::new(Keys::serial(members)), lists }
    }

    /// The same lists, for `keys` that include all of their own.
    pub(crate) fn among(&self, keys: &Arc<Keys>) -> Self {
        let owners = self.owners.indices_in(keys);
        let members = self.members.indices_in(keys);
        let mut lists = vec![Vec::new(); keys.len()];
        for (list, owner) in self.lists.iter().zip(owners) {
            lists[owner as usize] =
                list.iter().map(|to| Neighbor::new(members[to.index() as usize], to.score())).collect();
        }
        Self::new(keys, keys, lists)
    }

    /// The `top` by a mean of two scores, in which the `other` has an owner's `share`. Unlisted counts as 0.
    pub(crate) fn blend(mut self, other: &Self, share: impl Fn(usize) -> f32 + Sync, top: &Top) -> Self {
        self.lists.par_iter_mut().zip(&other.lists).enumerate().for_each(|(owner, (own, others))| {
            let share = share(owner);
            *own = top.of(mix(own, 1.0 - share, others, share));
        });
        self
    }

    pub(crate) fn into_neighbors(self) -> Vec<Vec<Neighbor>> {
        self.lists
    }

    pub fn owners(&self) -> &Keys {
        &self.owners
    }

    pub(crate) fn members(&self) -> &Keys {
        &self.members
    }

    pub fn neighbors(&self, owner: u32) -> &[Neighbor] {
        &self.lists[owner as usize]
    }

    /// The list of an owner, with keys in place of indices.
    pub fn keyed(&self, owner: u32) -> impl ExactSizeIterator<Item = (Key<'_>, f32)> + Clone {
        self.neighbors(owner).iter().map(|neighbor| (self.members.key(neighbor.index()), neighbor.score()))
    }

    /// The owners whose lists are not empty.
    pub fn filled(&self) -> impl Iterator<Item = u32> {
        (0..self.lists.len() as u32).filter(|&owner| !self.neighbors(owner).is_empty())
    }
}

impl HeapSize for Lists {
    fn heap_bytes(&self) -> usize {
        let members = if Arc::ptr_eq(&self.owners, &self.members) { 0 } else { self.members.heap_bytes() };
        self.owners.heap_bytes() + members + nested_vec_bytes(&self.lists)
    }
}
