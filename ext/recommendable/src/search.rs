//! The searches of a `Native::Dataset`, and the `Native::Partition` that narrows one.

use std::sync::Arc;

use magnus::{Error, RHash, RModule, RString, Ruby, Symbol, Value, function, method, prelude::*};
use recommendable_core::similarity::{self, Owners, Scope};
use recommendable_core::{dataset::health, format::Stored};

use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::lists::Lists;
use crate::options::{Options, variant};
use crate::{background, convert};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Dataset")?;
    class.define_method("partition", method!(partition, 2))?;
    class.define_method("neighbors", method!(neighbors, 2))?;
    class.define_method("resting_on_one_rater", method!(resting_on_one_rater, 2))?;

    let class = crate::class(ruby, native, "Partition")?;
    class.define_singleton_method("load", function!(Partition::load, 1))?;
    class.define_method("dump", method!(|ruby: &Ruby, this: &Partition| ruby.str_from_slice(&this.0.dump()), 0))?;
    class.define_method("recall", method!(|this: &Partition| this.0.recall, 0))
}

#[magnus::wrap(class = "Recommendable::Native::Partition", free_immediately)]
struct Partition(Arc<similarity::Partition>);

impl Partition {
    fn load(ruby: &Ruby, bytes: RString) -> Result<Self, Error> {
        let bytes = convert::bytes(bytes);
        guarded(ruby, || similarity::Partition::load(&bytes)).map(|partition| Self(Arc::new(partition)))
    }
}

/// Nil if the search is to be exact.
fn partition(ruby: &Ruby, this: &Dataset, side: Symbol, options: RHash) -> Result<Option<Partition>, Error> {
    let (dataset, side, options) = (this.0.get(ruby)?, variant(ruby, side)?, Options(ruby, options));
    let (search, recall, settings) = (options.variant("search")?, options.get("recall")?, options.similarity(side)?);
    let plan = move |progress: &_| similarity::Partition::plan(&dataset, side, search, recall, &settings, progress);
    Ok(background::run(&options, plan)?.map(|partition| Partition(Arc::new(partition))))
}

/// The options may have a `partition`, the `raters` that there are in all, and `only` one id or a `shard: [number, of]`.
fn neighbors(ruby: &Ruby, this: &Dataset, side: Symbol, options: RHash) -> Result<Lists, Error> {
    let (dataset, side, options) = (this.0.get(ruby)?, variant(ruby, side)?, Options(ruby, options));
    let (settings, raters) = (options.similarity(side)?, options.optional("raters")?);
    let partition = options.optional::<&Partition>("partition")?.map(|partition| partition.0.clone());
    let only = options.optional::<Value>("only")?.map(|id| convert::key(ruby, id)).transpose()?.flatten();
    let owners = match (only, options.optional("shard")?) {
        (Some(key), _) => Owners::Only(dataset.keys(side).index(key.key()).unwrap_or(u32::MAX)),
        (None, Some((number, of))) => Owners::Share { number, of },
        (None, None) => Owners::All,
    };
    let search = move |progress: &_| {
        similarity::lists(
            &dataset,
            side,
            &settings,
            Scope { owners, partition: partition.as_deref(), raters },
            progress,
        )
    };
    background::run(&options, search).map(Lists::from)
}

fn resting_on_one_rater(ruby: &Ruby, this: &Dataset, lists: &Lists, options: RHash) -> Result<usize, Error> {
    let (dataset, lists) = (this.0.get(ruby)?, lists.0.get(ruby)?);
    background::run(&Options(ruby, options), move |_| Ok(health::resting_on_one_rater(&dataset, &lists)))
}
