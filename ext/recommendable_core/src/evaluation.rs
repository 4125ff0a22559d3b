//! How well models do on ratings that they were not shown.
//!
//! Each user with a held-out item gets k items from all that they have not rated in training. Gains are binary, the
//! ideal list has min(k, held-out items) hits, and every figure but coverage is a mean over users.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashSet;
use rayon::prelude::*;

use crate::dataset::{Dataset, History, Scale, Side};
use crate::keys::Key;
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

pub fn ranking(
    fitted: &Fitted,
    train: &Dataset,
    test: &Dataset,
    options: &Options,
    progress: &Progress,
) -> Result<RankingQuality> {
    let Fitted { ranker, lists } = fitted;
    let counts = |score| options.relevant == Relevant::All || options.scale.is_liked(score);
    let held_out = test.keys(Side::Items);
    let known = |item| ranker.items().find(held_out.key(item)).map(|own| ranker.items().key(own));
    let wanted = |user| {
        let hits = test.ratings(user).filter(|&(_, score)| counts(score));
        hits.map(|(item, _)| known(item).unwrap_or(held_out.key(item)))
    };
    let users = sample(test, options, |user| wanted(user).next().is_some(), progress)?;
    if (0..held_out.len() as u32).all(|item| known(item).is_none()) {
        return Err(Error::Input("the training and test sets share no item".into()));
    }

    let listed: Vec<_> = (0..ranker.items().len()).map(|_| AtomicBool::new(false)).collect();

    let score = |&user: &u32| {
        let history = History::of_user(train, test.keys(Side::Users).key(user));
        let request = Request { limit: options.k, fallback: true, ..Request::default() };
        let scores = ranker.scores(&history, lists)?;
        let list = ranker.rank(&history, ScoredItems { items: ranker.items(), scores: &scores }, &request);
        let list: Vec<_> = list.into_iter().map(|(key, _)| key).collect();
        for item in list.iter().filter_map(|&key| ranker.items().index(key)) {
            listed[item as usize].store(true, Relaxed);
        }
        progress.advance(1)?;
        Ok(ListQuality::of(&list, &wanted(user).collect(), options.k))
    };
    let qualities = users.par_iter().map(score).collect::<Result<Vec<_>>>()?;

    let mean = |figure: fn(&ListQuality) -> f64| {
        qualities.iter().fold(0.0, |sum, list| sum + figure(list)) / users.len() as f64
    };
    Ok(RankingQuality {
        ndcg: mean(|list| list.ndcg),
        recall: mean(|list| list.recall),
        precision: mean(|list| list.precision),
        hit_rate: mean(|list| list.hit),
        coverage: listed.iter().filter(|item| item.load(Relaxed)).count() as f64 / listed.len() as f64,
        users: users.len(),
    })
}

/// How one user's list did.
struct ListQuality {
    ndcg: f64,
    recall: f64,
    precision: f64,
    /// 1 if it has any wanted item, and otherwise 0.
    hit: f64,
}

impl ListQuality {
    fn of(list: &[Key], wanted: &HashSet<Key>, k: usize) -> Self {
        let gain = |position: usize| (position as f64 + 2.0).log2().recip();
        let hits: Vec<_> = (0..list.len()).filter(|&position| wanted.contains(&list[position])).collect();
        let ideal: f64 = (0..k.min(wanted.len())).map(gain).sum();
        let found = hits.len() as f64;
        Self {
            ndcg: hits.into_iter().map(gain).sum::<f64>() / ideal,
            recall: found / wanted.len() as f64,
            precision: found / k as f64,
            hit: found.min(1.0),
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
    let count = users.len().min(options.max_users);
    progress.expect(count as u64);
    Ok((0..count).map(|pick| users[pick * users.len() / count]).collect())
}
