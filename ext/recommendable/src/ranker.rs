//! `Native::Ranker`

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Value, function, method, prelude::*};
use recommendable_core::dataset::batch;
use recommendable_core::format::Stored;
use recommendable_core::ranking::{self, Shelves};

use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::held::Held;
use crate::history::History;
use crate::lists::Lists;
use crate::options::Options;
use crate::scores::{Scored, Scores};
use crate::totals::Totals;
use crate::{background, convert, scale, shelf};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = crate::class(ruby, native, "Ranker")?;
    class.define_singleton_method("fit", function!(Ranker::fit, 2))?;
    class.define_singleton_method("load", function!(Ranker::load, 1))?;
    class.define_method("dump", method!(Ranker::dump, 0))?;
    class.define_method("shelves", method!(Ranker::shelves, 0))?;
    class.define_method("scores", method!(Ranker::scores, 1))?;
    class.define_method("popular", method!(Ranker::popular, 0))?;
    class.define_method("explain", method!(Ranker::explain, 2))?;
    class.define_singleton_method("empty", function!(|| Ranker::new(Default::default()), 0))?;
    class.define_singleton_method("from_totals", function!(Ranker::from_totals, 3))?;
    class.define_method("counted", method!(Ranker::counted, 3))?;
    class.define_method("release", method!(|ranker: &Ranker| ranker.0.release(), 0))
}

pub type Model = Arc<(ranking::Ranker, Shelves)>;

#[magnus::wrap(class = "Recommendable::Native::Ranker", free_immediately)]
pub struct Ranker(pub Held<Model>);

impl Ranker {
    fn new(model: (ranking::Ranker, Shelves)) -> Self {
        Self(Held::new(Arc::new(model)))
    }

    fn from_totals(ruby: &Ruby, totals: &Totals, similar: Option<&Lists>, scale: RHash) -> Result<Self, Error> {
        let (similar, scale) = (similar.map(|lists| lists.0.get(ruby)).transpose()?, scale::from_hash(ruby, scale)?);
        guarded(ruby, || Ok(ranking::Ranker::from_totals(&totals.0, similar.as_deref(), scale))).map(Self::new)
    }

    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let (dataset, options) = (dataset.0.get(ruby)?, Options(ruby, options));
        let settings = options.model()?;
        let whole = options.get::<&Dataset>("whole")?.0.get(ruby)?;
        let fit = move |progress: &_| ranking::Ranker::fit(&dataset, &whole, &settings, progress);
        background::run(&options, fit).map(Self::new)
    }

    /// Its lists stay in the store, and come through a block.
    fn load(ruby: &Ruby, bytes: RString) -> Result<Self, Error> {
        let bytes = convert::bytes(bytes);
        let ranker = guarded(ruby, || ranking::Ranker::load(&bytes))?;
        Ok(Self::new((ranker, Shelves::default())))
    }

    fn dump(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        Ok(ruby.str_from_slice(&this.0.get(ruby)?.0.dump()))
    }

    fn shelves(ruby: &Ruby, this: &Self) -> Result<RArray, Error> {
        Ok(ruby.ary_from_iter(this.0.get(ruby)?.1.0.iter().cloned().map(Lists::new)))
    }

    fn scores(ruby: &Ruby, this: &Self, history: &History) -> Result<Scores, Error> {
        let model = this.0.get(ruby)?;
        let (ranker, shelves) = &*model;
        let history = guarded(ruby, || history.among(ranker.items(), ranker.full_score()))?;
        let scores = shelf::with(ruby, shelves, |shelf| ranker.scores(&history, shelf))?;
        Ok(Scores::new(model, history, Scored::Modeled(scores)))
    }

    fn popular(ruby: &Ruby, this: &Self) -> Result<Scores, Error> {
        Ok(Scores::new(this.0.get(ruby)?, recommendable_core::dataset::History::default(), Scored::Popular))
    }

    /// Takes a batch of keys with their scores.
    fn counted(ruby: &Ruby, this: &Self, history: &History, batch: RString, rows: usize) -> Result<Scores, Error> {
        let (model, batch, mut counted) = (this.0.get(ruby)?, convert::bytes(batch), Vec::new());
        let history = guarded(ruby, || {
            batch::each_key(&batch, rows, |key, [score]| {
                counted.push((key.into(), score as f32));
                Ok(())
            })?;
            history.among(model.0.items(), model.0.full_score())
        })?;
        Ok(Scores::new(model, history, Scored::Counted(counted)))
    }

    /// `[ids, shares]`
    fn explain(ruby: &Ruby, this: &Self, history: &History, item: Value) -> Result<(RArray, RArray), Error> {
        let model = this.0.get(ruby)?;
        let item = convert::key_among(ruby, model.0.items(), item)?;
        let (ranker, shelves) = &*model;
        let shares = shelf::with(ruby, shelves, |shelf| {
            let history = history.among(ranker.items(), ranker.full_score())?;
            item.as_ref().map_or(Ok(Vec::new()), |item| ranker.explain(&history, item.key(), shelf))
        })?;
        Ok(convert::ids_and_scores(ruby, shares.into_iter()))
    }
}
