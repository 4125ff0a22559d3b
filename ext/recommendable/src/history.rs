//! `Native::History`: where one user's ratings come from. A model turns it into its own indices.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Value, function, prelude::*};
use recommendable_core as core;
use recommendable_core::dataset::batch::Shape;
use recommendable_core::dataset::history_rows::{self, Part};
use recommendable_core::dataset::{self, Duplicates, Moment, Side};
use recommendable_core::keys::{Keys, OwnedKey};

use crate::dataset::Dataset;
use crate::helpers::classes::define_class;
use crate::helpers::convert;
use crate::helpers::errors::guarded;
use crate::helpers::options::Options;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "History")?;
    class.define_singleton_method("of_user", function!(History::of_user, 2))?;
    class.define_singleton_method("of_items", function!(History::of_items, 2))?;
    class.define_singleton_method("of_batch", function!(History::of_batch, 4))?;
    class.define_singleton_method("all_of_batch", function!(History::all_of_batch, 4))
}

#[magnus::wrap(class = "Recommendable::Native::History", free_immediately)]
pub enum History {
    User {
        dataset: Arc<dataset::Dataset>,
        user: OwnedKey,
    },
    Items {
        picked: Vec<OwnedKey>,
        moment: Moment,
    },
    Batch {
        user: Option<OwnedKey>,
        ratings: Part,
        dismissed: Vec<OwnedKey>,
        shape: Shape,
        duplicates: Duplicates,
        as_likes: bool,
        moment: Moment,
    },
}

impl History {
    fn of_user(ruby: &Ruby, dataset: &Dataset, id: Value) -> Result<Self, Error> {
        let dataset = dataset.held.get(ruby)?;
        match convert::key_among(ruby, dataset.keys(Side::Users), id)? {
            Some(user) => Ok(Self::User { dataset, user }),
            None => Ok(Self::Items { picked: Vec::new(), moment: Moment::Unknown }),
        }
    }

    /// Ids that are `in_order` are a visit in progress, whose newest is the last.
    fn of_items(ruby: &Ruby, ids: RArray, in_order: bool) -> Result<Self, Error> {
        let moment = if in_order { Moment::DuringVisit } else { Moment::Unknown };
        Ok(Self::Items { picked: convert::keys(ruby, ids)?, moment })
    }

    fn of_batch(ruby: &Ruby, user: Value, ratings: RString, rows: usize, options: RHash) -> Result<Self, Error> {
        let options = Options::new(ruby, options);
        let ratings = Part { bytes: convert::bytes(ratings), rows };
        Self::batch(convert::key(ruby, user)?, ratings, options.get("dismissed")?, &options)
    }

    /// One for each of the `users`, from a batch with all their ratings. Each has an array of dismissed ids.
    fn all_of_batch(
        ruby: &Ruby,
        users: RArray,
        ratings: RString,
        rows: usize,
        options: RHash,
    ) -> Result<RArray, Error> {
        let options = Options::new(ruby, options);
        let dismissed: RArray = options.get("dismissed")?;
        let shape = options.shape()?;
        let ratings = convert::bytes(ratings);
        let parts = guarded(ruby, || history_rows::by_user(&ratings, rows, shape))?;

        let histories = ruby.ary_new_capa(users.len());
        for position in 0..users.len() as isize {
            let user = convert::key(ruby, users.entry(position)?)?;
            let own = user.as_ref().and_then(|user| parts.get(user)).cloned().unwrap_or_default();
            histories.push(Self::batch(user, own, dismissed.entry(position)?, &options)?)?;
        }
        Ok(histories)
    }

    fn batch(user: Option<OwnedKey>, ratings: Part, dismissed: RArray, options: &Options) -> Result<Self, Error> {
        Ok(Self::Batch {
            user,
            ratings,
            dismissed: convert::keys(options.ruby, dismissed)?,
            shape: options.shape()?,
            duplicates: options.variant("duplicates")?,
            as_likes: options.get("as_likes")?,
            moment: Moment::At(options.get("now")?),
        })
    }

    /// Items that come without a score on the model's scale get `full_score`.
    pub fn among(&self, items: &Keys, full_score: f64) -> core::Result<dataset::History> {
        match self {
            Self::User { dataset, user } => Ok(dataset::History::of_user(dataset, user.key())),
            Self::Items { picked, moment } => {
                let picked: Vec<_> = picked.iter().map(|key| convert::respell(items, key.key())).collect();
                Ok(dataset::History::of_items(items, picked.iter().map(OwnedKey::key), full_score).at(*moment))
            }
            Self::Batch { user, ratings, dismissed, shape, duplicates, as_likes, moment } => {
                let history = dataset::History::of_batch(items, &ratings.bytes, ratings.rows, *shape, *duplicates)?;
                let history = if *as_likes { history.into_likes(full_score) } else { history };
                Ok(history.dismissing(items, dismissed.clone()).with_user(user.clone()).at(*moment))
            }
        }
    }
}
