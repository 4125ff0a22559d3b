//! Short scored lists, one for each record.

pub mod format;
mod top;

use std::sync::Arc;

pub(crate) use top::Top;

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
