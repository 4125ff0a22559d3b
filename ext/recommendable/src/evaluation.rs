//! The functions of `Native` that score models on held-out ratings.

use magnus::{Error, RArray, RHash, RModule, Ruby, Value, function, prelude::*};
use recommendable_core::evaluation::{self, Answer, PredictionErrors, RankingQuality};
use recommendable_core::keys::OwnedKey;

use crate::dataset::Dataset;
use crate::helpers::options::Options;
use crate::helpers::{background, convert};
use crate::predictor::Predictor;
use crate::ranker::Ranker;

pub fn define(_ruby: &Ruby, native: RModule) -> Result<(), Error> {
    native.define_singleton_method("ranking_quality", function!(ranking_quality, 4))?;
    native.define_singleton_method("prediction_errors", function!(prediction_errors, 4))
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
