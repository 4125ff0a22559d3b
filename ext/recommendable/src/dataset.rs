//! `Native::Dataset`

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Symbol, function, method, prelude::*};
use recommendable_core::dataset::{self, Side, Snapshot};
use recommendable_core::{dataset::health, embedding::prototypes, format::Stored};

use crate::errors::guarded;
use crate::held::Held;
use crate::lists::Lists;
use crate::options::{Options, variant};
use crate::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Dataset")?;
    class.define_method("counts", method!(Dataset::counts, 0))?;
    class.define_method("undecided_users", method!(Dataset::undecided_users, 0))?;
    class.define_method("amend", method!(Dataset::amend, 1))?;
    class.define_method("ids", method!(Dataset::ids, 1))?;
    class.define_method("spread", method!(Dataset::spread, 1))?;
    class.define_method("too_few", method!(Dataset::too_few, 2))?;
    class.define_method("last_moment_to_train_on", method!(Dataset::last_moment_to_train_on, 1))?;
    class.define_method("blend", method!(Dataset::blend, 2))?;
    class.define_method("prototypes", method!(Dataset::prototypes, 1))?;
    class.define_method("to_lists", method!(Dataset::to_lists, 1))?;
    class.define_method("dump", method!(Dataset::dump, 1))?;
    class.define_singleton_method("load", function!(Dataset::load, 2))?;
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

    fn ids(ruby: &Ruby, this: &Self, side: Symbol) -> Result<RArray, Error> {
        let keys = this.0.get(ruby)?.keys(variant(ruby, side)?).clone();
        Ok(ruby.ary_from_iter((0..keys.len() as u32).map(|index| convert::id(ruby, keys.key(index)))))
    }

    fn spread(ruby: &Ruby, this: &Self, side: Symbol) -> Result<Vec<usize>, Error> {
        Ok(health::spread(&this.0.get(ruby)?.counts(variant(ruby, side)?)))
    }

    fn too_few(ruby: &Ruby, this: &Self, side: Symbol, least: u32) -> Result<usize, Error> {
        Ok(health::too_few(&this.0.get(ruby)?.counts(variant(ruby, side)?), least))
    }

    fn last_moment_to_train_on(ruby: &Ruby, this: &Self, options: RHash) -> Result<f64, Error> {
        let (dataset, options) = (this.0.get(ruby)?, Options(ruby, options));
        let share = options.get("holdout")?;
        background::run(&options, move |_| dataset.last_moment_to_train_on(share))
    }

    /// Uses this dataset up.
    fn blend(ruby: &Ruby, this: &Self, content: &Lists, options: RHash) -> Result<Self, Error> {
        let (content, options) = (content.0.get(ruby)?, Options(ruby, options));
        let (mut dataset, even_at) = (this.0.take(ruby)?, options.get("blend")?);
        let blend = move |progress: &_| {
            Arc::get_mut(&mut dataset)
                .expect("a dataset is blended before it is used")
                .blend_with(&content, even_at, progress)?;
            Ok(dataset)
        };
        background::run(&options, blend).map(|dataset| Self(Held::new(dataset)))
    }

    fn prototypes(ruby: &Ruby, this: &Self, options: RHash) -> Result<Self, Error> {
        let (dataset, options) = (this.0.get(ruby)?, Options(ruby, options));
        let (count, selection, settings) =
            (options.get("prototypes")?, options.variant("selection")?, options.embedding()?);
        let select = move |progress: &_| prototypes::select(&dataset, count, selection, &settings, progress);
        background::run(&options, select).map(Self::new)
    }

    fn to_lists(ruby: &Ruby, this: &Self, min_score: f32) -> Result<Lists, Error> {
        Ok(this.0.get(ruby)?.to_lists(min_score).into())
    }

    fn dump(ruby: &Ruby, this: &Self, options: RHash) -> Result<RString, Error> {
        let dataset = this.0.get(ruby)?;
        let bytes = background::run(&Options(ruby, options), move |_| Ok(Snapshot::from(&*dataset).dump()))?;
        Ok(ruby.str_from_slice(&bytes))
    }

    fn load(ruby: &Ruby, bytes: RString, options: RHash) -> Result<Self, Error> {
        let bytes = convert::bytes(bytes);
        let load = move |_: &_| Snapshot::load(&bytes).inspect(move |_| drop(bytes)).map(Into::into);
        background::run(&Options(ruby, options), load).map(Self::new)
    }
}
