//! `Native::Ranker`, and the `Native::Scores` that it gives one history, which can be ranked in several ways.

use std::sync::Arc;

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Value, function, method, prelude::*};
use recommendable_core::keys::OwnedKey;
use recommendable_core::lists::Neighbor;
use recommendable_core::models::{self, Request, Shelves, Stored};

use crate::dataset::Dataset;
use crate::errors::guarded;
use crate::held::Held;
use crate::history::History;
use crate::lists::Lists;
use crate::options::Options;
use crate::{background, convert, shelf};

pub fn define(ruby: &Ruby, native: RModule) -> Result<(), Error> {
    let class = native.define_class("Ranker", ruby.class_object())?;
    class.undef_default_alloc_func();
    class.define_singleton_method("fit", function!(Ranker::fit, 2))?;
    class.define_singleton_method("load", function!(Ranker::load, 1))?;
    class.define_method("dump", method!(Ranker::dump, 0))?;
    class.define_method("shelves", method!(Ranker::shelves, 0))?;
    class.define_method("scores", method!(Ranker::scores, 1))?;
    class.define_method("popular", method!(Ranker::popular, 0))?;
    class.define_method("explain", method!(Ranker::explain, 2))?;
    class.define_method("release", method!(|ranker: &Ranker| ranker.0.release(), 0))?;

    let class = native.define_class("Scores", ruby.class_object())?;
    class.undef_default_alloc_func();
    class.define_method("rank", method!(Scores::rank, 1))?;
    class.define_method("release", method!(|scores: &Scores| scores.0.release(), 0))
}

type Model = Arc<(models::Ranker, Shelves)>;

#[magnus::wrap(class = "Recommendable::Native::Ranker", free_immediately)]
pub struct Ranker(pub Held<Model>);

impl Ranker {
    fn fit(ruby: &Ruby, dataset: &Dataset, options: RHash) -> Result<Self, Error> {
        let (dataset, options) = (dataset.0.get(ruby)?, Options(ruby, options));
        let settings = options.model()?;
        let fit = move |progress: &_| models::Ranker::fit(&dataset, &settings, progress);
        background::run(&options, fit).map(|model| Self(Held::new(Arc::new(model))))
    }

    /// Its lists stay in the store, and come through a block.
    fn load(ruby: &Ruby, bytes: RString) -> Result<Self, Error> {
        let bytes = convert::bytes(bytes);
        let ranker = guarded(ruby, || models::Ranker::load(&bytes))?;
        Ok(Self(Held::new(Arc::new((ranker, Shelves::default())))))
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
        Ok(Scores(Held::new(Arc::new((model, history, scores)))))
    }

    fn popular(ruby: &Ruby, this: &Self) -> Result<Scores, Error> {
        let model = this.0.get(ruby)?;
        let scores = model.0.popular().to_vec();
        Ok(Scores(Held::new(Arc::new((model, models::History::default(), scores)))))
    }

    /// `[ids, shares]`
    fn explain(ruby: &Ruby, this: &Self, history: &History, item: Value) -> Result<(RArray, RArray), Error> {
        let (model, item) = (this.0.get(ruby)?, convert::key(ruby, item)?);
        let (ranker, shelves) = &*model;
        let shares = shelf::with(ruby, shelves, |shelf| {
            let history = history.among(ranker.items(), ranker.full_score())?;
            item.as_ref().map_or(Ok(Vec::new()), |item| ranker.explain(&history, item.key(), shelf))
        })?;
        Ok(convert::ids_and_scores(ruby, shares.into_iter()))
    }
}

#[magnus::wrap(class = "Recommendable::Native::Scores", free_immediately)]
struct Scores(Held<Arc<(Model, models::History, Vec<Neighbor>)>>);

impl Scores {
    /// `[ids, scores]`
    fn rank(ruby: &Ruby, this: &Self, request: RHash) -> Result<(RArray, RArray), Error> {
        let (scored, options) = (this.0.get(ruby)?, Options(ruby, request));
        let (model, history, scores) = &*scored;
        let among = options.get::<Option<RArray>>("among")?.map(|ids| convert::keys(ruby, ids)).transpose()?;
        let exclude = convert::keys(ruby, options.get("exclude")?)?;
        let request = Request {
            limit: options.get("limit")?,
            among: among.as_ref().map(|keys| keys.iter().map(OwnedKey::key).collect()),
            exclude: exclude.iter().map(OwnedKey::key).collect(),
            include_seen: options.get("include_seen")?,
            fallback: options.get("fallback")?,
        };
        let list = guarded(ruby, || Ok(model.0.rank(history, scores, &request)))?;
        Ok(convert::ids_and_scores(ruby, list.into_iter()))
    }
}
