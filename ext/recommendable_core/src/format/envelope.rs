//! A model as it is stored: the format's version in one byte, the model's fields in postcard, and their CRC-32.

use postcard::de_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::chunks::Chunks;
use crate::{Error, Result};

/// The newest format, which models are written in.
pub const VERSION: u8 = 2;

/// The CRC-32 of any bytes that end in their own.
const RESIDUE: u32 = 0x2144_DF1C;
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
    fields: Chunks<'a>,
}

impl<'a> Envelope<'a> {
    pub fn open(mut chunks: Chunks<'a>) -> Result<Self> {
        let version = chunks.pop().map_err(|_| Error::Damaged("is missing"))?;
        check_version(version)?;
        let mut checksum = crc32fast::Hasher::new();
        chunks.slices().for_each(|bytes| checksum.update(bytes));
        if checksum.finalize() != RESIDUE {
            return Err(UNREADABLE);
        }
        Ok(Self { version, fields: chunks })
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(&mut postcard::Deserializer::from_flavor(self.fields)).map_err(|_| UNREADABLE)
    }
}
