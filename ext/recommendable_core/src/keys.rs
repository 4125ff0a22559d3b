//! The app's own ids, and the dense indices that stand for them everywhere else.

use std::fmt;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::{Error, Result};

pub const MAX_KEY_BYTES: usize = 1024;
pub const MAX_RECORDS: usize = 1_000_000_000;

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

/// Distinct keys in order, so that comparing indices compares keys.
#[derive(Default)]
pub struct Keys {
    integers: Vec<i64>,
    texts: Vec<Box<[u8]>>,
}

impl Keys {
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

    pub fn index(&self, key: Key) -> Option<u32> {
        let index = match key {
            Key::Integer(integer) => self.integers.binary_search(&integer).ok()?,
            Key::Text(text) => self.integers.len() + self.texts.binary_search_by(|other| (**other).cmp(text)).ok()?,
        };
        Some(index as u32)
    }
}

/// Numbers keys as they arrive.
#[derive(Default)]
pub(crate) struct Interner {
    integers: HashMap<i64, u32>,
    texts: HashMap<Box<[u8]>, u32>,
    len: usize,
}

impl Interner {
    #[inline]
    pub fn get(&self, key: Key) -> Option<u32> {
        match key {
            Key::Integer(integer) => self.integers.get(&integer).copied(),
            Key::Text(text) => self.texts.get(text).copied(),
        }
    }

    #[inline]
    pub fn intern(&mut self, key: Key) -> Result<u32> {
        self.get(key).map_or_else(|| self.insert(key), Ok)
    }

    fn insert(&mut self, key: Key) -> Result<u32> {
        if self.len == MAX_RECORDS {
            return Err(Error::Limit(format!("more than {MAX_RECORDS} users or items")));
        }
        let number = self.len as u32;
        match key {
            Key::Integer(integer) => self.integers.insert(integer, number),
            Key::Text(text) if text.len() <= MAX_KEY_BYTES => self.texts.insert(text.into(), number),
            Key::Text(text) => {
                let (start, len) = (Key::Text(&text[..30]), text.len());
                return Err(Error::Limit(format!("the id {start}… has {len} bytes; the limit is {MAX_KEY_BYTES}")));
            }
        };
        self.len += 1;
        Ok(number)
    }

    /// Turns integers into text if any key is text: in a file, a column has one type.
    pub fn settle_on_one_type(&mut self) {
        if !self.texts.is_empty() {
            let spelled = self.integers.drain().map(|(key, number)| (key.to_string().into_bytes().into(), number));
            self.texts.extend(spelled);
        }
    }

    /// The keys in order, and the index there of each number that was handed out.
    pub fn into_sorted(self) -> (Keys, Vec<u32>) {
        let mut integers = Vec::from_iter(self.integers);
        let mut texts = Vec::from_iter(self.texts);
        integers.par_sort_unstable();
        texts.par_sort_unstable();

        let mut indices = vec![0; self.len];
        let numbers = integers.iter().map(|entry| entry.1).chain(texts.iter().map(|entry| entry.1));
        for (index, number) in numbers.enumerate() {
            indices[number as usize] = index as u32;
        }
        let keys = Keys {
            integers: integers.into_iter().map(|entry| entry.0).collect(),
            texts: texts.into_iter().map(|entry| entry.0).collect(),
        };
        (keys, indices)
    }
}
