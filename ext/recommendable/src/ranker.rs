//! `Native::Ranker`: a model for recommendations.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, TypedData, Value, function, method, prelude::*};
use recommendable_core::dataset::{self, Side};
use recommendable_core::format::{self, Model};
use recommendable_core::ranking::{self, Backtest, Counted, FetchedLists, Fitted, ListSource};

use crate::chunks::Chunks;
use crate::dataset::{Dataset, eligible_keys};
use crate::helpers::classes::{define_class, report_size};
use crate::helpers::errors::guarded;
use crate::helpers::held::Held;
use crate::helpers::marshal::define_marshal;
use crate::helpers::options::Options;
use crate::helpers::{background, convert, list_block, scales, time_report};
use crate::history::History;
use crate::lists::Lists;
use crate::scored_items::{Origin, ScoredItems};
use crate::scored_users::ScoredUsers;
use crate::totals::Totals;

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = define_class(ruby, native, "Ranker")?;
    define_marshal!(class, Ranker, Fitted);
    class.define_singleton_method("fit", function!(Ranker::fit, 2))?;
    class.define_singleton_method("load", function!(Ranker::load, 1))?;
    class.define_method("bytesize", method!(|ranker: &Ranker| ranker.held.bytes(), 0))?;
    class.define_method("dump", method!(Ranker::dump, 0))?;
    class.define_method("stored_lists", method!(Ranker::stored_lists, 0))?;
    class.define_method("scores", method!(Ranker::scores, 1))?;
    class.define_method("scores_for_all", method!(Ranker::scores_for_all, 1))?;
    class.define_method("popular", method!(Ranker::popular, 0))?;
    class.define_method("trending", method!(Ranker::trending, 0))?;
    class.define_method("repeats", method!(Ranker::repeats, 1))?;
    class.define_method("trend_share", method!(Ranker::trend_share, 2))?;
    class.define_method("time", method!(Ranker::time, 0))?;
    class.define_method("explain", method!(Ranker::explain, 2))?;
    class.define_singleton_method("empty", function!(|| Ranker::from(Fitted::default()), 0))?;
    class.define_singleton_method("from_totals", function!(Ranker::from_totals, 3))?;
    class.define_method("counted", method!(Ranker::counted, 3))?;
    class.define_method("release", method!(|ranker: &Ranker| ranker.held.release(), 0))
}

#[derive(TypedData)]
#[magnus(class = "Recommendable::Native::Ranker", free_immediately, size)]
pub struct Ranker {
    pub held: Held<Arc<Fitted>>,
    /// That of its fit. One that was loaded has none.
    backtest: Backtest,
}

report_size!(Ranker);

impl From<Fitted> for Ranker {
    fn from(fitted: Fitted) -> Self {
        Self { held: Held::new(Arc::new(fitted)), backtest: Backtest::default() }
    }
}

impl Ranker {
    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let dataset = dataset.held.get(ruby)?;
        let options = Options::new(ruby, options);
        let settings = options.ranking(eligible_keys(&options, Side::Items)?)?;
        let whole = options.get::<&Dataset>("whole")?.held.get(ruby)?;
        let fit = move |progress: &_| ranking::Ranker::fit(&dataset, &whole, &settings, progress);
        let (fitted, backtest) = background::run(&options, fit)?;
        Ok(Self { backtest, ..fitted.into() })
    }

    /// What it makes of time and how that did, or nil if its ratings had no order.
    fn time(ruby: &Ruby, this: &Self) -> Result<Option<RHash>, Error> {
        time_report::of(ruby, this.held.get(ruby)?.ranker.timing(), &this.backtest)
    }

    fn from_totals(ruby: &Ruby, totals: &Totals, similar: Option<&Lists>, scale: RHash) -> Result<Self, Error> {
        let totals = totals.held.get(ruby)?;
        let similar = similar.map(|lists| lists.held.get(ruby)).transpose()?;
        let scale = scales::from_hash(ruby, scale)?;
        guarded(ruby, || Ok(ranking::Ranker::from_totals(&totals, similar.as_deref(), scale))).map(Self::from)
    }

    /// Its lists stay in the store, and come through a block.
    fn load(ruby: &Ruby, chunks: &Chunks) -> Result<Self, Error> {
        let ranker = chunks.load(ruby)?;
        Ok(Fitted { ranker, lists: Default::default() }.into())
    }

    fn dump(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        let fitted = this.held.get(ruby)?;
        Ok(ruby.str_from_slice(&fitted.ranker.dump()))
    }

    /// `{ stored kind => lists }`, with the main lists first.
    fn stored_lists(ruby: &Ruby, this: &Self) -> Result<RHash, Error> {
        let fitted = this.held.get(ruby)?;
        let by_kind = ruby.hash_new();
        for (kind, lists) in fitted.lists.iter() {
            let kind = ruby.to_symbol(format::stored_kind(&fitted.ranker, kind));
            by_kind.aset(kind, Lists { held: Held::new(lists.clone()) })?;
        }
        Ok(by_kind)
    }

    fn scores(ruby: &Ruby, this: &Self, history: &History) -> Result<ScoredItems, Error> {
        let fitted = this.held.get(ruby)?;
        let history = indexed(ruby, history, &fitted.ranker)?;
        let scores = list_block::with_source(ruby, &fitted, |source| fitted.ranker.scores(&history, source))?;
        Ok(ScoredItems::new(fitted, history, Origin::Model(scores)))
    }

    fn scores_for_all(ruby: &Ruby, this: &Self, histories: RArray) -> Result<ScoredUsers, Error> {
        let fitted = this.held.get(ruby)?;
        let history = |position| indexed(ruby, histories.entry(position as isize)?, &fitted.ranker);
        let histories = (0..histories.len()).map(history).collect::<Result<Vec<_>, _>>()?;
        let fetch = |source: &dyn ListSource| FetchedLists::for_all(&fitted.ranker, &histories, source);
        let fetched = ruby.block_given().then(|| list_block::with_source(ruby, &fitted, fetch)).transpose()?;
        Ok(ScoredUsers::new(fitted, histories, fetched))
    }

    fn popular(ruby: &Ruby, this: &Self) -> Result<ScoredItems, Error> {
        Ok(ScoredItems::new(this.held.get(ruby)?, dataset::History::default(), Origin::Popularity))
    }

    fn trending(ruby: &Ruby, this: &Self) -> Result<ScoredItems, Error> {
        Ok(ScoredItems::new(this.held.get(ruby)?, dataset::History::default(), Origin::Trend))
    }

    fn repeats(ruby: &Ruby, this: &Self, history: &History) -> Result<ScoredItems, Error> {
        let fitted = this.held.get(ruby)?;
        let scores = fitted.ranker.repeats(&indexed(ruby, history, &fitted.ranker)?);
        Ok(ScoredItems::new(fitted, dataset::History::default(), Origin::Model(scores)))
    }

    fn trend_share(ruby: &Ruby, this: &Self, history: &History, item: Value) -> Result<f32, Error> {
        let fitted = this.held.get(ruby)?;
        let ranker = &fitted.ranker;
        let Some(item) = convert::key_among(ruby, ranker.items(), item)? else { return Ok(0.0) };
        let history = indexed(ruby, history, ranker)?;
        list_block::with_source(ruby, &fitted, |source| ranker.trend_share(&history, item.key(), source))
    }

    /// Takes a batch of keys with their scores.
    fn counted(ruby: &Ruby, this: &Self, history: &History, batch: RString, rows: usize) -> Result<ScoredItems, Error> {
        let fitted = this.held.get(ruby)?;
        let batch = convert::bytes(batch);
        let counted = guarded(ruby, || Counted::of_batch(&batch, rows))?;
        let history = indexed(ruby, history, &fitted.ranker)?;
        Ok(ScoredItems::new(fitted, history, Origin::Database(counted)))
    }

    /// `[ids, shares]`
    fn explain(ruby: &Ruby, this: &Self, history: &History, item: Value) -> Result<(RArray, RArray), Error> {
        let fitted = this.held.get(ruby)?;
        let ranker = &fitted.ranker;
        let item = convert::key_among(ruby, ranker.items(), item)?;
        let history = indexed(ruby, history, ranker)?;
        let shares = match item {
            Some(item) => {
                list_block::with_source(ruby, &fitted, |source| ranker.explain(&history, item.key(), source))?
            }
            None => Vec::new(),
        };
        Ok(convert::ids_and_scores(ruby, shares.into_iter()))
    }
}

fn indexed(ruby: &Ruby, history: &History, ranker: &ranking::Ranker) -> Result<dataset::History, Error> {
    guarded(ruby, || history.among(ranker.items(), ranker.full_score()))
}
