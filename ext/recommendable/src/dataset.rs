//! `Native::Dataset`

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, Ruby, Symbol, method, prelude::*};
use recommendable_core::dataset::{self, Side};
use recommendable_core::similarity;

use crate::errors::guarded;
use crate::held::Held;
use crate::lists::Lists;
use crate::options::{Options, variant};
use crate::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = native.define_class("Dataset", ruby.class_object())?;
    class.undef_default_alloc_func();
    class.define_method("counts", method!(Dataset::counts, 0))?;
    class.define_method("undecided_users", method!(Dataset::undecided_users, 0))?;
    class.define_method("amend", method!(Dataset::amend, 1))?;
    class.define_method("neighbors", method!(Dataset::neighbors, 2))?;
    class.define_method("split", method!(Dataset::split, 1))?;
    class.define_method("release", method!(|dataset: &Dataset| dataset.0.release(), 0))
}

#[magnus::wrap(class = "Recommendable::Native::Dataset", free_immediately)]
pub struct Dataset(pub Held<Arc<dataset::Dataset>>);

impl Dataset {
    pub fn new(dataset: dataset::Dataset) -> Self {
        Self(Held::new(Arc::new(dataset)))
    }

    fn counts(ruby: &Ruby, this: &Self) -> Result<RHash, Error> {
        let dataset = this.0.get(ruby)?;
        let tally = dataset.tally();
        let counts = [
            ("users", dataset.keys(Side::Users).len() as u64),
            ("items", dataset.keys(Side::Items).len() as u64),
            ("ratings", dataset.len() as u64),
            ("rows", tally.rows),
            ("duplicates", tally.duplicates),
            ("null_key", tally.null_key),
            ("no_score", tally.no_score),
            ("orphaned", tally.orphaned),
        ];
        Ok(ruby.hash_from_iter(counts.into_iter().map(|(name, count)| (ruby.to_symbol(name), count))))
    }

    fn undecided_users(ruby: &Ruby, this: &Self) -> Result<RArray, Error> {
        let dataset = this.0.get(ruby)?;
        let users = dataset.undecided_users().iter().map(|&user| dataset.keys(Side::Users).key(user));
        Ok(ruby.ary_from_iter(users.map(|key| convert::id(ruby, key))))
    }

    fn amend(ruby: &Ruby, this: &Self, newer: &Self) -> Result<(), Error> {
        let newer = newer.0.get(ruby)?;
        this.0.with(ruby, |dataset| {
            guarded(ruby, || {
                Arc::get_mut(dataset).expect("a dataset is amended before it is used").amend(&newer);
                Ok(())
            })
        })?
    }

    fn split(ruby: &Ruby, this: &Self, options: RHash) -> Result<(Self, Self), Error> {
        let (dataset, options) = (this.0.get(ruby)?, Options(ruby, options));
        let (split, share, seed) = (options.variant("split")?, options.get("holdout")?, options.get("seed")?);
        let parts = background::run(&options, move |progress| dataset.split(split, share, seed, progress));
        parts.map(|(train, test)| (Self::new(train), Self::new(test)))
    }

    fn neighbors(ruby: &Ruby, this: &Self, side: Symbol, options: RHash) -> Result<Lists, Error> {
        let (dataset, side, options) = (this.0.get(ruby)?, variant(ruby, side)?, Options(ruby, options));
        let similarity = options.similarity(side)?;
        let search = move |progress: &_| similarity::neighbors(&dataset, side, &similarity, progress);
        background::run(&options, search).map(|lists| Lists::new(Arc::new(lists)))
    }
}
