//! One id, borrowed or owned.

use std::fmt;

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

    pub(super) fn of_other_type(self) -> Option<OwnedKey> {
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
