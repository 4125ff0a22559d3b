//! The keys of one side, whose positions are the indices that the rest of the core works with.

use itertools::Itertools;

use super::key::{Key, OwnedKey};
use crate::HeapSize;
use crate::support::memory::vec_bytes;

/// Distinct keys in order, so that comparing indices compares keys.
#[derive(Debug, Default)]
pub struct Keys {
    pub(crate) integers: Vec<i64>,
    pub(crate) texts: Vec<Box<[u8]>>,
    /// How many other records there are, which have no rows and so need no index.
    pub(crate) idle: usize,
}

impl Keys {
    /// Keys that are their own indices.
    pub(crate) fn serial(len: usize) -> Self {
        Self { integers: (0..len as i64).collect(), ..Self::default() }
    }

    pub(crate) fn from_sorted<'a>(sorted: impl Iterator<Item = Key<'a>>) -> Self {
        let mut keys = Self::default();
        sorted.for_each(|key| match key {
            Key::Integer(integer) => keys.integers.push(integer),
            Key::Text(text) => keys.texts.push(text.into()),
        });
        keys
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        let others = other.iter().map(|key| self.respell(key)).sorted().collect_vec();
        let all = Self::from_sorted(self.iter().merge(others.iter().map(OwnedKey::key)).dedup());
        Self { idle: self.population().saturating_sub(all.len()), ..all }
    }

    /// The index of each key among `all`, which must have them.
    pub(crate) fn indices_in(&self, all: &Self) -> Vec<u32> {
        self.iter().map(|key| all.find(key).expect("these keys are among all")).collect()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Key<'_>> {
        (0..self.len() as u32).map(|index| self.key(index))
    }

    pub fn len(&self) -> usize {
        self.integers.len() + self.texts.len()
    }

    /// The N of the definitions.
    pub fn population(&self) -> usize {
        self.len() + self.idle
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn key(&self, index: u32) -> Key<'_> {
        match self.integers.get(index as usize) {
            Some(&integer) => Key::Integer(integer),
            None => Key::Text(&self.texts[index as usize - self.integers.len()]),
        }
    }

    /// The index of a key that may be of the other type: `"7"` for `7`, or the other way round.
    pub fn find(&self, key: Key) -> Option<u32> {
        self.index(key).or_else(|| self.index(key.of_other_type()?.key()))
    }

    /// A key as these keys have it, or would have it.
    pub fn respell(&self, key: Key) -> OwnedKey {
        if let Some(index) = self.find(key) {
            return self.key(index).into();
        }
        let is_foreign = match key {
            Key::Integer(_) => self.integers.is_empty() && !self.texts.is_empty(),
            Key::Text(_) => self.texts.is_empty() && !self.integers.is_empty(),
        };
        key.of_other_type().filter(|_| is_foreign).unwrap_or_else(|| key.into())
    }

    pub fn index(&self, key: Key) -> Option<u32> {
        let index = match key {
            Key::Integer(integer) => self.integers.binary_search(&integer).ok()?,
            Key::Text(text) => self.integers.len() + self.texts.binary_search_by(|other| (**other).cmp(text)).ok()?,
        };
        Some(index as u32)
    }
}

impl HeapSize for Keys {
    fn heap_bytes(&self) -> usize {
        let letters: usize = self.texts.iter().map(|text| text.len()).sum();
        vec_bytes(&self.integers) + vec_bytes(&self.texts) + letters
    }
}
