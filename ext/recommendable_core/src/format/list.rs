//! A list as it is stored. All numbers are little-endian.
//!
//! | bytes | holds |
//! |---|---|
//! | 1 | the format's version |
//! | 1 | how the keys are written |
//! | 4 | the number of entries |
//! | then, for each | an f32 score and a key |

use uuid::Uuid;

use super::envelope::check_version;
use crate::keys::{Key, OwnedKey};
use crate::lists::Neighbor;
use crate::{Error, Result};

/// Lists have not changed since this one.
const LIST_VERSION: u8 = 1;

/// The narrowest way to write all the keys of a list.
#[derive(Clone, Copy, PartialEq, strum::FromRepr)]
#[repr(u8)]
enum Width {
    U32,
    I64,
    Uuid,
    /// A u16 length and that many bytes.
    Text,
}

impl Width {
    fn of(key: Key) -> Self {
        match key {
            Key::Integer(integer) if u32::try_from(integer).is_ok() => Self::U32,
            Key::Integer(_) => Self::I64,
            Key::Text(text) if as_uuid(text).is_some() => Self::Uuid,
            Key::Text(_) => Self::Text,
        }
    }
}

/// Keys are expected to be of one type, as a table's are. Integers among text come back as text.
pub fn pack<'a>(list: impl ExactSizeIterator<Item = (Key<'a>, f32)> + Clone) -> Vec<u8> {
    let widths = list.clone().map(|(key, _)| Width::of(key));
    let width = widths.reduce(|a, b| match (a, b) {
        _ if a == b => a,
        (Width::U32 | Width::I64, Width::U32 | Width::I64) => Width::I64,
        _ => Width::Text,
    });
    let width = width.unwrap_or(Width::U32);

    let mut bytes = Vec::with_capacity(6 + 8 * list.len());
    bytes.extend([LIST_VERSION, width as u8]);
    bytes.extend((list.len() as u32).to_le_bytes());
    for (key, score) in list {
        bytes.extend(score.to_le_bytes());
        match (width, key) {
            (Width::U32, Key::Integer(integer)) => bytes.extend((integer as u32).to_le_bytes()),
            (Width::I64, Key::Integer(integer)) => bytes.extend(integer.to_le_bytes()),
            (Width::Uuid, Key::Text(text)) => bytes.extend(as_uuid(text).expect("measured above").as_bytes()),
            (_, Key::Text(text)) => write_text(&mut bytes, text),
            (_, Key::Integer(integer)) => write_text(&mut bytes, integer.to_string().as_bytes()),
        }
    }
    bytes
}

pub fn unpack(mut bytes: &[u8]) -> Result<Vec<(OwnedKey, f32)>> {
    let bytes = &mut bytes;
    let (width, len) = take_header(bytes)?;

    let mut list = Vec::with_capacity(len.min(bytes.len() / 6));
    for _ in 0..len {
        let score = take_score(bytes)?;
        let key = match width {
            Width::U32 => OwnedKey::Integer(u32::from_le_bytes(take(bytes)?).into()),
            Width::I64 => OwnedKey::Integer(i64::from_le_bytes(take(bytes)?)),
            Width::Uuid => OwnedKey::Text(spelled(Uuid::from_bytes(take(bytes)?)).into()),
            Width::Text => {
                let len = u16::from_le_bytes(take(bytes)?);
                OwnedKey::Text(bytes.split_off(..len as usize).ok_or_else(truncated)?.into())
            }
        };
        list.push((key, score));
    }
    finish(list, bytes)
}

/// Reads a list that was stored by index.
pub fn unpack_indices(mut bytes: &[u8]) -> Result<Vec<Neighbor>> {
    let bytes = &mut bytes;
    let (Width::U32, len) = take_header(bytes)? else { return Err(Error::Damaged("has keys of the wrong type")) };

    let mut list = Vec::with_capacity(len.min(bytes.len() / 8));
    for _ in 0..len {
        let score = take_score(bytes)?;
        list.push(Neighbor::new(u32::from_le_bytes(take(bytes)?), score));
    }
    finish(list, bytes)
}

/// How the keys are written, and the number of entries.
fn take_header(bytes: &mut &[u8]) -> Result<(Width, usize)> {
    let [version, width] = take(bytes)?;
    check_version(version)?;
    let width = Width::from_repr(width).ok_or(Error::Damaged("has keys of an unknown type"))?;
    Ok((width, u32::from_le_bytes(take(bytes)?) as usize))
}

#[inline]
fn take_score(bytes: &mut &[u8]) -> Result<f32> {
    let score = f32::from_le_bytes(take(bytes)?);
    if score.is_finite() { Ok(score) } else { Err(Error::Damaged("has a score that is not a number")) }
}

fn finish<T>(list: T, rest: &[u8]) -> Result<T> {
    if rest.is_empty() { Ok(list) } else { Err(Error::Damaged("is longer than it says")) }
}

/// Only the usual spelling counts, since any other would not come back the same.
fn as_uuid(text: &[u8]) -> Option<Uuid> {
    Uuid::try_parse_ascii(text).ok().filter(|&uuid| spelled(uuid) == text)
}

fn spelled(uuid: Uuid) -> [u8; 36] {
    let mut text = [0; 36];
    uuid.hyphenated().encode_lower(&mut text);
    text
}

fn write_text(bytes: &mut Vec<u8>, text: &[u8]) {
    bytes.extend((text.len() as u16).to_le_bytes());
    bytes.extend(text);
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(truncated)?;
    *bytes = rest;
    Ok(*taken)
}

fn truncated() -> Error {
    Error::Damaged("is truncated")
}
