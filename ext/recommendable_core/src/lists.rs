//! Short scored lists, one for each record.

pub mod format;
mod top;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
pub(crate) use top::Top;

use crate::dataset::{Dataset, Side};
use crate::keys::{Key, Keys};

/// A record and its score in one integer, so that a single comparison ranks by score and then by key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Neighbor(u64);

impl Neighbor {
    #[inline(always)]
    pub fn new(index: u32, score: f32) -> Self {
        // Flipping the sign bit, and for negatives every bit, makes floats sort as integers. Adding 0 drops −0.
        let bits = (score + 0.0).to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Self(u64::from(ordered) << 32 | u64::from(!index))
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        !(self.0 as u32)
    }

    #[inline(always)]
    pub fn score(self) -> f32 {
        let ordered = (self.0 >> 32) as u32;
        f32::from_bits(ordered ^ ((!ordered as i32 >> 31) as u32 | 1 << 31))
    }
}

/// For each of `owners`, some of `members`, best first.
#[derive(serde::Serialize, serde::Deserialize)]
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

    /// Lists that were made elsewhere, and read in with owners for users and members for items.
    pub fn from_rows(rows: &Dataset, min_score: f32) -> Self {
        let list = |owner| {
            let members = rows.ratings(owner).map(|(member, score)| Neighbor::new(member, score as f32));
            members.filter(|member| member.score() > min_score).sorted_unstable_by(|a, b| b.cmp(a)).collect()
        };
        let owners = rows.keys(Side::Users);
        Self::new(owners, rows.keys(Side::Items), (0..owners.len() as u32).map(list).collect())
    }

    /// The same lists, for `keys` that include all of their own.
    pub(crate) fn among(&self, keys: &Arc<Keys>) -> Self {
        let (owners, members) = (self.owners.indices_in(keys), self.members.indices_in(keys));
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
            let terms = own.iter().map(|to| (to.index(), (1.0 - share) * to.score()));
            let terms = terms.chain(others.iter().map(|to| (to.index(), share * to.score())));
            *own = top.of(totals(own.len() + others.len(), terms));
        });
        self
    }

    pub(crate) fn into_neighbors(self) -> Vec<Vec<Neighbor>> {
        self.lists
    }

    pub fn owners(&self) -> &Keys {
        &self.owners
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

/// Adds up terms by index.
pub(crate) fn totals(capacity: usize, terms: impl Iterator<Item = (u32, f32)>) -> Vec<Neighbor> {
    let mut sums = foldhash::HashMap::<u32, f32>::with_capacity_and_hasher(capacity, Default::default());
    terms.for_each(|(index, term)| *sums.entry(index).or_default() += term);
    sums.into_iter().map(|(index, sum)| Neighbor::new(index, sum)).collect()
}
