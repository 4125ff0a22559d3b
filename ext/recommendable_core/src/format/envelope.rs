//! A model as it is stored: the format's version in one byte, the model's fields in postcard, and their CRC-32.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The newest format, which models are written in.
pub const VERSION: u8 = 2;

const UNREADABLE: Error = Error::Damaged("is truncated or damaged");

pub fn check_version(version: u8) -> Result<()> {
    match version {
        0 => Err(Error::Damaged("has no version")),
        1..=VERSION => Ok(()),
        _ => Err(Error::NewerFormat(version)),
    }
}

pub fn seal(stored: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(stored, vec![VERSION]).expect("a vector takes any length");
    let checksum = crc32fast::hash(&bytes[1..]);
    bytes.extend(checksum.to_le_bytes());
    bytes
}

/// Stored bytes whose version is known and whose checksum holds.
pub struct Envelope<'a> {
    pub version: u8,
    fields: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (&version, rest) = bytes.split_first().ok_or(Error::Damaged("is missing"))?;
        check_version(version)?;
        let (fields, checksum) = rest.split_last_chunk().ok_or(UNREADABLE)?;
        if crc32fast::hash(fields).to_le_bytes() != *checksum {
            return Err(UNREADABLE);
        }
        Ok(Self { version, fields })
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        postcard::from_bytes(self.fields).map_err(|_| UNREADABLE)
    }
}
