//! A model as it is stored: the format's version in one byte, the model's fields in postcard, and their CRC-32.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The newest format, which models are written in.
pub const VERSION: u8 = 2;

pub fn check_version(version: u8) -> Result<()> {
    match version {
        0 => Err(Error::Damaged("has no version")),
        1..=VERSION => Ok(()),
        _ => Err(Error::NewerFormat(version)),
    }
}

pub trait Stored: Serialize + DeserializeOwned {
    fn dump(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, vec![VERSION]).expect("a vector takes any length");
        bytes.extend(crc32fast::hash(&bytes[1..]).to_le_bytes());
        bytes
    }

    fn load(bytes: &[u8]) -> Result<Self> {
        let (&version, fields) = bytes.split_first().ok_or(Error::Damaged("is missing"))?;
        check_version(version)?;
        let intact = fields.split_last_chunk().filter(|(fields, sum)| crc32fast::hash(fields).to_le_bytes() == **sum);
        let model = intact.and_then(|(fields, _)| postcard::from_bytes(fields).ok());
        model.ok_or(Error::Damaged("is truncated or damaged"))
    }
}

impl Stored for crate::dataset::Snapshot {}

impl Stored for crate::prediction::Predictor {}

impl Stored for crate::ranking::Ranker {}

impl Stored for crate::similarity::Partition {}
