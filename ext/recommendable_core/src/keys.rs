//! The app's own ids, and the dense indices that stand for them everywhere else.

mod interner;

use std::fmt;

use itertools::Itertools;

pub(crate) use interner::Interner;

/// An id. UUIDs are text. Keys sort integers first, and text by its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key<'a> {
    Integer(i64),
    Text(&'a [u8]),
}

impl<'a> Key<'a> {
    /// An integer if it would print as `text` again, so that `007` and `7` stay apart.
    #[inline]
    pub fn parse(text: &'a [u8]) -> Self {
        plain_integer(text).map_or(Self::Text(text), Self::Integer)
    }

    fn of_other_type(self) -> Option<OwnedKey> {
        match self {
            Self::Integer(integer) => Some(OwnedKey::Text(integer.to_string().into_bytes().into())),
            Self::Text(text) => plain_integer(text).map(OwnedKey::Integer),
        }
    }
}

#[inline]
fn plain_integer(text: &[u8]) -> Option<i64> {
    match text {
        b"0" => Some(0),
        // Eighteen digits cannot overflow.
        [b'1'..=b'9', ..] if text.len() <= 18 => {
            text.iter().try_fold(0, |sum, digit| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0')))
        }
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => str::from_utf8(text).ok()?.parse().ok(),
        _ => None,
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(out),
            Self::Text(text) => String::from_utf8_lossy(text).fmt(out),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OwnedKey {
    Integer(i64),
    Text(Box<[u8]>),
}

impl OwnedKey {
    pub fn key(&self) -> Key<'_> {
        match self {
            Self::Integer(integer) => Key::Integer(*integer),
            Self::Text(text) => Key::Text(text),
        }
    }
}

impl From<Key<'_>> for OwnedKey {
    fn from(key: Key) -> Self {
        match key {
            Key::Integer(integer) => Self::Integer(integer),
            Key::Text(text) => Self::Text(text.into()),
        }
    }
}

/// Distinct keys in order, so that comparing indices compares keys.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Keys {
    integers: Vec<i64>,
    texts: Vec<Box<[u8]>>,
}

impl Keys {
    /// Keys that are their own indices.
    pub(crate) fn serial(len: usize) -> Self {
        Self { integers: (0..len as i64).collect(), texts: Vec::new() }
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
        Self::from_sorted(self.iter().merge(others.iter().map(OwnedKey::key)).dedup())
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
