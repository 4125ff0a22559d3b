//! The functions and constants of `Native` itself.

use magnus::{Error, RArray, RHash, RModule, RString, Ruby, Value, function, prelude::*};
use recommendable_core::evaluation::{self, Answer, PredictionErrors, RankingQuality};
use recommendable_core::keys::OwnedKey;
use recommendable_core::{Simd, dataset, embedding, format, machine, ranking};

use crate::dataset::Dataset;
use crate::helpers::errors::guarded;
use crate::helpers::options::Options;
use crate::helpers::{background, convert};
use crate::predictor::Predictor;
use crate::ranker::Ranker;

pub fn define(_ruby: &Ruby, native: RModule) -> Result<(), Error> {
    native.const_set("FORMAT_VERSION", format::VERSION)?;
    native.const_set("MAX_SCORE", dataset::MAX_SCORE)?;
    native.define_singleton_method("simd_paths", function!(simd_paths, 0))?;
    native.define_singleton_method("cores", function!(machine::cores, 0))?;
    native.define_singleton_method("container_memory", function!(container_memory, 0))?;
    native.define_singleton_method("unpack", function!(unpack, 1))?;
    native.define_singleton_method("vary", function!(vary, 3))?;
    native.define_singleton_method("layout", function!(layout, 1))?;
    native.define_singleton_method("ranking_quality", function!(ranking_quality, 4))?;
    native.define_singleton_method("prediction_errors", function!(prediction_errors, 4))
}

fn simd_paths(ruby: &Ruby) -> RArray {
    ruby.ary_from_iter(Simd::available().into_iter().map(|simd| ruby.to_symbol(simd.name())))
}

fn container_memory() -> Option<usize> {
    machine::container().iter().map(|allowance| allowance.limit).min()
}

/// `[ids, scores]`
fn unpack(ruby: &Ruby, packed: RString) -> Result<(RArray, RArray), Error> {
    let packed = convert::bytes(packed);
    let list = guarded(ruby, || format::list::unpack(&packed))?;
    Ok(convert::ids_and_scores(ruby, list.iter().map(|(key, score)| (key.key(), *score))))
}

/// The positions of the ids in their new order.
fn vary(ruby: &Ruby, ids: RArray, seed: RString, is_complete: bool) -> Result<Vec<usize>, Error> {
    let keys = convert::keys(ruby, ids)?;
    let keys: Vec<_> = keys.iter().map(OwnedKey::key).collect();
    let seed = convert::bytes(seed);
    guarded(ruby, || Ok(ranking::vary(&keys, &seed, is_complete)))
}

/// `[[x, y], ...]`
fn layout(ruby: &Ruby, vectors: Vec<Vec<f32>>) -> Result<Vec<(f32, f32)>, Error> {
    guarded(ruby, || Ok(embedding::layout(&vectors).into_iter().map(Into::into).collect()))
}

fn ranking_quality(
    ruby: &Ruby,
    ranker: &Ranker,
    train: &Dataset,
    test: &Dataset,
    options: RHash,
) -> Result<RHash, Error> {
    let fitted = ranker.held.get(ruby)?;
    let train = train.held.get(ruby)?;
    let test = test.held.get(ruby)?;
    let options = Options::new(ruby, options);
    let settings = options.evaluation()?;
    let with_lists: bool = options.get("with_lists")?;
    let score = move |progress: &_| {
        let answers = evaluation::answers(&fitted, &train, &test, &settings, progress)?;
        let lists: Vec<_> = answers.iter().filter(|_| with_lists).map(Listed::from).collect();
        Ok((RankingQuality::of(&answers, fitted.ranker.items().population()), lists))
    };
    let (quality, lists) = background::run(&options, score)?;
    let RankingQuality { ndcg, recall, precision, hit_rate, coverage, users } = quality;

    let figures =
        [("ndcg", ndcg), ("recall", recall), ("precision", precision), ("hit_rate", hit_rate), ("coverage", coverage)];
    let figures = convert::symbol_hash(ruby, figures);
    figures.aset(ruby.to_symbol("users"), users)?;
    if with_lists {
        figures.aset(ruby.to_symbol("lists"), ruby.ary_from_iter(lists.iter().map(|list| list.to_ruby(ruby))))?;
    }
    Ok(figures)
}

/// An answer that has outlived its model.
struct Listed {
    user: OwnedKey,
    given: usize,
    items: Vec<OwnedKey>,
}

impl From<&Answer<'_>> for Listed {
    fn from(answer: &Answer) -> Self {
        let items = answer.list.iter().map(|&(item, _)| item.into()).collect();
        Self { user: answer.user.into(), given: answer.given, items }
    }
}

impl Listed {
    /// `[user, items, given]`
    fn to_ruby(&self, ruby: &Ruby) -> (Value, RArray, usize) {
        let items = ruby.ary_from_iter(self.items.iter().map(|item| convert::id(ruby, item.key())));
        (convert::id(ruby, self.user.key()), items, self.given)
    }
}

/// With no predictor, the errors of always guessing the mean.
fn prediction_errors(
    ruby: &Ruby,
    predictor: Option<&Predictor>,
    train: &Dataset,
    test: &Dataset,
    options: RHash,
) -> Result<RHash, Error> {
    let predictor = predictor.map(|predictor| predictor.held.get(ruby)).transpose()?;
    let train = train.held.get(ruby)?;
    let test = test.held.get(ruby)?;
    let options = Options::new(ruby, options);
    let settings = options.evaluation()?;
    let score = move |progress: &_| evaluation::errors(predictor.as_deref(), &train, &test, &settings, progress);
    let PredictionErrors { rmse, mae } = background::run(&options, score)?;
    Ok(convert::symbol_hash(ruby, [("rmse", rmse), ("mae", mae)]))
}
