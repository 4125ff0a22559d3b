//! `Native::History`: where one user's ratings come from. A model turns it into its own indices.

use std::sync::Arc;

use magnus::{Error, RArray, RModule, RString, Ruby, Symbol, Value, function, prelude::*};
use recommendable_core as core;
use recommendable_core::dataset::{self, Duplicates};
use recommendable_core::input::batch::Shape;
use recommendable_core::keys::{Keys, OwnedKey};
use recommendable_core::models;

use crate::convert;
use crate::dataset::Dataset;
use crate::options::variant;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "History")?;
    class.define_singleton_method("of_user", function!(History::of_user, 2))?;
    class.define_singleton_method("of_items", function!(History::of_items, 1))?;
    class.define_singleton_method("of_batch", function!(History::of_batch, 6))
}

#[magnus::wrap(class = "Recommendable::Native::History", free_immediately)]
pub enum History {
    User(Arc<dataset::Dataset>, OwnedKey),
    Items(Vec<OwnedKey>),
    Batch(Option<OwnedKey>, Vec<u8>, usize, Shape, Duplicates),
}

impl History {
    fn of_user(ruby: &Ruby, dataset: &Dataset, id: Value) -> Result<Self, Error> {
        let dataset = dataset.0.get(ruby)?;
        Ok(convert::key(ruby, id)?.map_or(Self::Items(Vec::new()), |user| Self::User(dataset, user)))
    }

    fn of_items(ruby: &Ruby, ids: RArray) -> Result<Self, Error> {
        convert::keys(ruby, ids).map(Self::Items)
    }

    fn of_batch(
        ruby: &Ruby,
        user: Value,
        ratings: RString,
        rows: usize,
        score: bool,
        time: bool,
        duplicates: Symbol,
    ) -> Result<Self, Error> {
        let (user, duplicates) = (convert::key(ruby, user)?, variant(ruby, duplicates)?);
        Ok(Self::Batch(user, convert::bytes(ratings), rows, Shape { score, time }, duplicates))
    }

    /// Items that come without a score get `full_score`.
    pub fn among(&self, items: &Keys, full_score: f64) -> core::Result<models::History> {
        match self {
            Self::User(dataset, user) => Ok(models::History::of_user(dataset, user.key())),
            Self::Items(picked) => Ok(models::History::of_items(items, picked.iter().map(OwnedKey::key), full_score)),
            Self::Batch(user, batch, rows, shape, duplicates) => {
                models::History::of_batch(items, batch, *rows, *shape, *duplicates).map(|rows| rows.of(user.clone()))
            }
        }
    }
}
