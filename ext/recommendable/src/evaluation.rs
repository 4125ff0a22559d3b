//! `Native.ranking_quality` and `Native.prediction_errors`

use magnus::{Error, RHash, RModule, Ruby, function, prelude::*};
use recommendable_core::evaluation::{self, Errors, Ranking};

use crate::background;
use crate::dataset::Dataset;
use crate::options::Options;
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
    let (model, train, test, options) =
        (ranker.0.get(ruby)?, train.0.get(ruby)?, test.0.get(ruby)?, Options(ruby, options));
    let settings = options.evaluation()?;
    let score = move |progress: &_| evaluation::ranking(&model, &train, &test, &settings, progress);
    let Ranking { ndcg, recall, precision, hit_rate, coverage, users } = background::run(&options, score)?;

    let figures =
        [("ndcg", ndcg), ("recall", recall), ("precision", precision), ("hit_rate", hit_rate), ("coverage", coverage)];
    let figures = named(ruby, &figures);
    figures.aset(ruby.to_symbol("users"), users)?;
    Ok(figures)
}

/// With no predictor, the errors of always guessing the mean.
fn prediction_errors(
    ruby: &Ruby,
    predictor: Option<&Predictor>,
    train: &Dataset,
    test: &Dataset,
    options: RHash,
) -> Result<RHash, Error> {
    let predictor = predictor.map(|predictor| predictor.0.get(ruby)).transpose()?;
    let (train, test, options) = (train.0.get(ruby)?, test.0.get(ruby)?, Options(ruby, options));
    let settings = options.evaluation()?;
    let score = move |progress: &_| evaluation::errors(predictor.as_deref(), &train, &test, &settings, progress);
    let Errors { rmse, mae } = background::run(&options, score)?;
    Ok(named(ruby, &[("rmse", rmse), ("mae", mae)]))
}

fn named(ruby: &Ruby, figures: &[(&str, f64)]) -> RHash {
    ruby.hash_from_iter(figures.iter().map(|&(name, figure)| (ruby.to_symbol(name), figure)))
}
