//! How well models do on ratings that they were not shown.
//!
//! Each user with a case gets k items from all that they have not rated, or from all if a visit is to be predicted. Every
//! figure but coverage is a mean over users.

use itertools::Itertools;
use rayon::prelude::*;

use crate::dataset::{Cases, Dataset, Goal, Scale, Side, even_sample};
use crate::keys::Key;
use crate::lists::ListQuality;
use crate::prediction::{Predictor, Standard};
use crate::ranking::{Fitted, Request, ScoredItems};
use crate::{Error, Progress, Result};

/// Which held-out ratings count as hits.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Relevant {
    All,
    Liked,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub k: usize,
    pub relevant: Relevant,
    pub goal: Goal,
    /// Draws the event or the visit to predict, where a user has several.
    pub seed: u64,
    pub scale: Scale,
    /// Beyond this many users, an even sample is scored.
    pub max_users: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RankingQuality {
    pub ndcg: f64,
    pub recall: f64,
    pub precision: f64,
    pub hit_rate: f64,
    /// The share of the items that reach anyone's list.
    pub coverage: f64,
    pub users: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PredictionErrors {
    pub rmse: f64,
    pub mae: f64,
}

/// The list that one user got.
pub struct Answer<'a> {
    pub user: Key<'a>,
    /// How many of their held-out events the model was shown.
    pub given: usize,
    pub list: Vec<(Key<'a>, f32)>,
    quality: ListQuality,
}

pub fn answers<'a>(
    fitted: &'a Fitted,
    train: &'a Dataset,
    test: &'a Dataset,
    options: &Options,
    progress: &Progress,
) -> Result<Vec<Answer<'a>>> {
    let Fitted { ranker, lists } = fitted;
    let Options { k, goal, seed, .. } = *options;
    if goal != Goal::NewItems && (!train.has_order() || test.timeline.is_none()) {
        return Err(Error::Input("predicting what comes next needs ratings with different timestamps".into()));
    }
    let is_hit = |score| options.relevant == Relevant::All || options.scale.is_liked(score);
    let cases = Cases { train, test, goal, is_hit, seed };
    let users = sample(test, options, |user| cases.has_any(user), progress)?;
    if test.keys(Side::Items).iter().all(|item| ranker.items().find(item).is_none()) {
        return Err(Error::Input("the training and test sets share no item".into()));
    }

    let answer = |&user: &u32| {
        let case = cases.of(user, 1).remove(0);
        let request = Request { limit: k, include_seen: goal == Goal::NextVisit, fallback: true, ..Request::default() };
        let scores = ranker.scores(&case.history, lists)?;
        let list = ranker.rank(&case.history, ScoredItems { items: ranker.items(), scores: &scores }, &request);
        let quality = ListQuality::of(&list, &case.wanted, k);
        progress.advance(1)?;
        Ok(Answer { user: test.keys(Side::Users).key(user), given: case.given, list, quality })
    };
    users.par_iter().map(answer).collect()
}

impl RankingQuality {
    /// Of some answers from a ranker that knows so many `items`.
    pub fn of(answers: &[Answer], items: usize) -> Self {
        let mean = |figure: fn(&ListQuality) -> f64| {
            answers.iter().fold(0.0, |sum, answer| sum + figure(&answer.quality)) / answers.len() as f64
        };
        let listed = answers.iter().flat_map(|answer| &answer.list).map(|&(item, _)| item).unique().count();
        Self {
            ndcg: mean(|list| list.ndcg),
            recall: mean(|list| list.recall),
            precision: mean(|list| list.precision),
            hit_rate: mean(|list| list.hit),
            coverage: listed as f64 / items as f64,
            users: answers.len(),
        }
    }
}

/// The errors of a predictor, or with none those of always guessing the mean.
pub fn errors(
    predictor: Option<&Predictor>,
    train: &Dataset,
    test: &Dataset,
    options: &Options,
    progress: &Progress,
) -> Result<PredictionErrors> {
    let mean = Standard::of(train, &options.scale).mean;
    let rated = |user| test.ratings(user).filter(|&(_, score)| !options.scale.is_unrated(score));
    let users = sample(test, options, |user| rated(user).next().is_some(), progress)?;
    let from_mean = |user| rated(user).map(|(_, score)| score - mean).collect();
    let misses = |&user: &u32| {
        progress.advance(1).map(|()| predictor.map_or_else(|| from_mean(user), |model| model.misses(train, test, user)))
    };
    let misses = users.par_iter().map(misses).collect::<Result<Vec<_>>>()?.concat();

    let mean = |size: fn(f64) -> f64| misses.iter().map(|&miss| size(miss)).sum::<f64>() / misses.len() as f64;
    Ok(PredictionErrors { rmse: mean(|miss| miss * miss).sqrt(), mae: mean(f64::abs) })
}

fn sample(test: &Dataset, options: &Options, has_test: impl Fn(u32) -> bool, progress: &Progress) -> Result<Vec<u32>> {
    let users: Vec<_> = (0..test.keys(Side::Users).len() as u32).filter(|&user| has_test(user)).collect();
    if users.is_empty() {
        return Err(Error::Input("no ratings were held out, so there is nothing to evaluate on".into()));
    }
    let users = even_sample(&users, options.max_users);
    progress.expect(users.len() as u64);
    Ok(users)
}
