//! A model as it is stored: the format's version in one byte, and then the model's fields in postcard.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::lists::format::{VERSION, check_version, damaged};

pub trait Stored: Serialize + DeserializeOwned {
    /// Whether the parts fit each other, so that no use of the model can index out of bounds.
    fn is_sound(&self) -> bool;

    fn dump(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![VERSION]).expect("a vector takes any length")
    }

    fn load(bytes: &[u8]) -> Result<Self> {
        let (&version, fields) = bytes.split_first().ok_or_else(|| damaged("is missing"))?;
        check_version(version)?;
        match postcard::take_from_bytes::<Self>(fields) {
            Ok((model, [])) if model.is_sound() => Ok(model),
            _ => Err(damaged("is truncated or damaged")),
        }
    }
}
