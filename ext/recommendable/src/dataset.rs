//! `Native::Dataset`: ratings in memory, and the searches among them.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Symbol, TypedData, Value, function, method, prelude::*};
use recommendable_core::dataset::{self, Side, Split, health};
use recommendable_core::embedding::prototypes;
use recommendable_core::format;
use recommendable_core::keys::Keys;
use recommendable_core::similarity::{self, Owners, Scope};

use crate::chunks::Chunks;
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;
use crate::helpers::marshal::define_marshal;
use crate::helpers::options::{Options, variant};
use crate::helpers::{background, convert};
use crate::lists::Lists;
use crate::partition::Partition;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Dataset")?;
    define_marshal!(class, Dataset, dataset::Dataset);
    class.define_method("counts", method!(Dataset::counts, 0))?;
    class.define_method("undecided_users", method!(Dataset::undecided_users, 0))?;
    class.define_method("amend", method!(Dataset::amend, 1))?;
    class.define_method("ids", method!(Dataset::ids, 1))?;
    class.define_method("spread", method!(Dataset::spread, 1))?;
    class.define_method("too_few", method!(Dataset::too_few, 2))?;
    class.define_method("last_moment_to_train_on", method!(Dataset::last_moment_to_train_on, 1))?;
    class.define_method("blend", method!(Dataset::blend, 2))?;
    class.define_method("prototypes", method!(Dataset::prototypes, 1))?;
    class.define_method("without_users", method!(Dataset::without_users, 2))?;
    class.define_method("to_lists", method!(Dataset::to_lists, 1))?;
    class.define_method("dump", method!(Dataset::dump, 1))?;
    class.define_singleton_method("load", function!(Dataset::load, 3))?;
    class.define_method("dump_timeline", method!(Dataset::dump_timeline, 1))?;
    class.define_method("ordered?", method!(Dataset::has_order, 0))?;
    class.define_method("returning_users?", method!(Dataset::has_returning_users, 1))?;
    class.define_method("split_before", method!(Dataset::split_before, 1))?;
    class.define_method("split", method!(Dataset::split, 1))?;
    class.define_method("partition", method!(Dataset::partition, 2))?;
    class.define_method("neighbors", method!(Dataset::neighbors, 2))?;
    class.define_method("resting_on_one_rater", method!(Dataset::resting_on_one_rater, 2))?;
    class.define_method("release", method!(|dataset: &Dataset| dataset.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Dataset", free_immediately, size)]
pub struct Dataset {
    pub held: Held<Arc<dataset::Dataset>>,
}

report_size!(Dataset);

impl From<dataset::Dataset> for Dataset {
    fn from(dataset: dataset::Dataset) -> Self {
        Self { held: Held::new(Arc::new(dataset)) }
    }
}

impl Dataset {
    fn counts(ruby: &Ruby, this: &Self) -> Result<RHash, Error> {
        let dataset = this.held.get(ruby)?;
        let tally = dataset.tally();
        let counts = [
            ("users", dataset.keys(Side::Users).population() as u64),
            ("items", dataset.keys(Side::Items).population() as u64),
            ("ratings", dataset.len() as u64),
            ("rows", tally.rows),
            ("duplicates", tally.duplicates),
            ("null_key", tally.null_key),
            ("no_score", tally.no_score),
            ("orphaned", tally.orphaned),
        ];
        Ok(convert::symbol_hash(ruby, counts))
    }

    fn undecided_users(ruby: &Ruby, this: &Self) -> Result<RArray, Error> {
        let dataset = this.held.get(ruby)?;
        let users = dataset.undecided_users().iter().map(|&user| dataset.keys(Side::Users).key(user));
        Ok(ruby.ary_from_iter(users.map(|key| convert::id(ruby, key))))
    }

    fn amend(ruby: &Ruby, this: &Self, newer: &Self) -> Result<(), Error> {
        let newer = newer.held.get(ruby)?;
        this.held.update(ruby, |dataset| {
            guarded(ruby, || {
                Arc::get_mut(dataset).expect("a dataset is amended before it is used").amend(&newer);
                Ok(())
            })
        })?
    }

    fn split(ruby: &Ruby, this: &Self, options: RHash) -> Result<(Self, Self), Error> {
        let dataset = this.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let split = options.variant("split")?;
        let share = options.get("holdout")?;
        let seed = options.get("seed")?;
        let parts = background::run(&options, move |progress| dataset.split(split, share, seed, progress));
        parts.map(|(train, test)| (Self::from(train), Self::from(test)))
    }

    /// The kind of split that this dataset and a `test` look like the sides of.
    fn split_before(ruby: &Ruby, this: &Self, test: &Self) -> Result<Symbol, Error> {
        let train = this.held.get(ruby)?;
        let test = test.held.get(ruby)?;
        let name: &str = Split::between(&train, &test).into();
        Ok(ruby.to_symbol(name))
    }

    fn has_order(ruby: &Ruby, this: &Self) -> Result<bool, Error> {
        Ok(this.held.get(ruby)?.has_order())
    }

    fn ids(ruby: &Ruby, this: &Self, side: Symbol) -> Result<RArray, Error> {
        let keys = this.held.get(ruby)?.keys(variant(ruby, side)?).clone();
        Ok(ruby.ary_from_iter((0..keys.len() as u32).map(|index| convert::id(ruby, keys.key(index)))))
    }

    fn spread(ruby: &Ruby, this: &Self, side: Symbol) -> Result<Vec<usize>, Error> {
        let dataset = this.held.get(ruby)?;
        let side = variant(ruby, side)?;
        let counts = dataset.counts(side);
        Ok(health::spread(&counts, dataset.keys(side).population() - counts.len()))
    }

    fn too_few(ruby: &Ruby, this: &Self, side: Symbol, least: u32) -> Result<usize, Error> {
        Ok(health::too_few(&this.held.get(ruby)?.counts(variant(ruby, side)?), least))
    }

    fn last_moment_to_train_on(ruby: &Ruby, this: &Self, options: RHash) -> Result<f64, Error> {
        let dataset = this.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let share = options.get("holdout")?;
        background::run(&options, move |_| dataset.last_moment_to_train_on(share))
    }

    fn has_returning_users(ruby: &Ruby, this: &Self, options: RHash) -> Result<bool, Error> {
        let dataset = this.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let share = options.get("holdout")?;
        background::run(&options, move |_| dataset.has_returning_users(share))
    }

    /// Uses this dataset up.
    fn blend(ruby: &Ruby, this: &Self, content: &Lists, options: RHash) -> Result<Self, Error> {
        let content = content.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let mut dataset = this.held.take(ruby)?;
        let even_at = options.get("blend")?;
        let blend = move |progress: &_| {
            Arc::get_mut(&mut dataset)
                .expect("a dataset is blended before it is used")
                .blend_with(&content, even_at, progress)?;
            Ok(dataset)
        };
        background::run(&options, blend).map(|dataset| Self { held: Held::new(dataset) })
    }

    fn without_users(ruby: &Ruby, this: &Self, prefix: String, options: RHash) -> Result<Self, Error> {
        let dataset = this.held.get(ruby)?;
        let select = move |progress: &_| dataset.without_users(prefix.as_bytes(), progress);
        background::run(&Options::new(ruby, options), select).map(Self::from)
    }

    fn prototypes(ruby: &Ruby, this: &Self, options: RHash) -> Result<Self, Error> {
        let dataset = this.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let count = options.get("prototypes")?;
        let selection = options.variant("selection")?;
        let settings = options.embedding()?;
        let select = move |progress: &_| prototypes::select(&dataset, count, selection, &settings, progress);
        background::run(&options, select).map(Self::from)
    }

    fn to_lists(ruby: &Ruby, this: &Self, min_score: f32) -> Result<Lists, Error> {
        Ok(this.held.get(ruby)?.to_lists(min_score).into())
    }

    fn dump(ruby: &Ruby, this: &Self, options: RHash) -> Result<RString, Error> {
        let dataset = this.held.get(ruby)?;
        let bytes = background::run(&Options::new(ruby, options), move |_| Ok(format::dump_snapshot(&dataset)))?;
        Ok(ruby.str_from_slice(&bytes))
    }

    /// Nil if the ratings have no order.
    fn dump_timeline(ruby: &Ruby, this: &Self, options: RHash) -> Result<Option<RString>, Error> {
        let dataset = this.held.get(ruby)?;
        let bytes = background::run(&Options::new(ruby, options), move |_| Ok(format::dump_timeline(&dataset)))?;
        Ok(bytes.map(|bytes| ruby.str_from_slice(&bytes)))
    }

    fn load(ruby: &Ruby, snapshot: &Chunks, timeline: Option<&Chunks>, options: RHash) -> Result<Self, Error> {
        let snapshot = snapshot.held.take(ruby)?;
        let timeline = timeline.map(|chunks| chunks.held.take(ruby)).transpose()?;
        let load = move |_: &_| {
            let mut dataset = format::load_snapshot(snapshot)?;
            timeline.map_or(Ok(()), |chunks| format::load_timeline(&mut dataset, chunks))?;
            Ok(dataset)
        };
        background::run(&Options::new(ruby, options), load).map(Self::from)
    }

    /// Nil if the search is to be exact.
    fn partition(ruby: &Ruby, this: &Self, side: Symbol, options: RHash) -> Result<Option<Partition>, Error> {
        let dataset = this.held.get(ruby)?;
        let side = variant(ruby, side)?;
        let options = Options::new(ruby, options);
        let search = options.variant("search")?;
        let recall = options.get("recall")?;
        let settings = options.similarity(side, eligible_keys(&options, side)?)?;
        let plan = move |progress: &_| similarity::Partition::plan(&dataset, side, search, recall, &settings, progress);
        Ok(background::run(&options, plan)?.map(Partition::from))
    }

    /// The options may have a `partition`, the `raters` that there are in all, and `only` one id or a
    /// `share: [number, of]`.
    fn neighbors(ruby: &Ruby, this: &Self, side: Symbol, options: RHash) -> Result<Lists, Error> {
        let dataset = this.held.get(ruby)?;
        let side = variant(ruby, side)?;
        let options = Options::new(ruby, options);
        let settings = options.similarity(side, eligible_keys(&options, side)?)?;
        let owners = owners(&options, dataset.keys(side))?;
        let raters = options.optional("raters")?;
        let partition = options.optional::<&Partition>("partition")?;
        let partition = partition.map(|partition| partition.held.get(ruby)).transpose()?;
        let search = move |progress: &_| {
            let scope = Scope { owners, partition: partition.as_deref(), raters };
            similarity::lists(&dataset, side, &settings, scope, progress)
        };
        background::run(&options, search).map(Lists::from)
    }

    fn resting_on_one_rater(ruby: &Ruby, this: &Self, lists: &Lists, options: RHash) -> Result<usize, Error> {
        let dataset = this.held.get(ruby)?;
        let lists = lists.held.get(ruby)?;
        background::run(&Options::new(ruby, options), move |_| Ok(health::resting_on_one_rater(&dataset, &lists)))
    }
}

/// The option `eligible`, if it is given, is a dataset whose records may be shown.
pub fn eligible_keys(options: &Options, side: Side) -> Result<Option<Arc<Keys>>, Error> {
    let Some(eligible) = options.optional::<&Dataset>("eligible")? else { return Ok(None) };
    Ok(Some(eligible.held.get(options.ruby)?.keys(side).clone()))
}

fn owners(options: &Options, keys: &Keys) -> Result<Owners, Error> {
    let only = options.optional::<Value>("only")?;
    if let Some(key) = only.map(|id| convert::key(options.ruby, id)).transpose()?.flatten() {
        return Ok(Owners::only(keys, key.key()));
    }
    Ok(options.optional("share")?.map_or(Owners::All, |(number, of)| Owners::Share { number, of }))
}
