//! Predicted ratings: a biased factor model, fitted by alternating least squares on standardized scores.
//!
//! A rating is the dot product of two vectors. Some of an item's entries are not learned from its scores but set from
//! who rated it and how many did. That says much about an item with two ratings, whose own factors say nothing.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use pulp::Scalar;

use super::entries::{AUDIENCE, FACTORS, ITEM_BIAS, POPULARITY, USER_BIAS, WIDTH};
use super::prior::Prior;
use super::standard::Standard;
use crate::algebra::factors::Factors;
use crate::algebra::implicit_als::{Confidence, ImplicitAls};
use crate::algebra::rating_matrices::{RatingMatrices, Values, afford_factors};
use crate::algebra::vectors::{add_scaled, dot};
use crate::dataset::{Dataset, History, Scale, Side, Split};
use crate::keys::{Key, Keys};
use crate::support::grouped::Entry;
use crate::{HeapSize, MemoryLimit, Progress, Result, Simd};

/// Below this many ratings, each of `NOISES` is tried. They are relative to the noise of real stars.
const SMALL: usize = 20_000;
const NOISES: [f32; 3] = [1.0, 0.4, 0.1];
const SWEEPS: usize = 8;
const AUDIENCE_SWEEPS: usize = 3;
/// Large data finds its factors on a sample of users with about so many ratings.
const SAMPLED_RATINGS: usize = 1_000_000;

pub struct Predictor {
    pub(crate) keys: Arc<Keys>,
    /// Each item's row of `items`. There is one more than there are keys: the last stands for an unknown item.
    pub(crate) rows: Vec<u32>,
    pub(crate) items: Factors,
    pub(crate) prior: Prior,
    pub(crate) standard: Standard,
    pub(crate) scale: Scale,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub scale: Scale,
    /// An item with fewer ratings learns nothing from them, since that would tell one person's opinion and taste.
    pub min_ratings: u32,
    pub simd: Simd,
    pub memory_limit: MemoryLimit,
}

impl Predictor {
    pub fn fit(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Self> {
        let noise = if dataset.len() < SMALL { Self::likeliest_noise(dataset, options, progress)? } else { 1.0 };
        Self::fit_for(noise, dataset, options, progress)
    }

    /// Refuses what `fit` would refuse, so that a build can fail before its other parts are made.
    pub fn afford(dataset: &Dataset, memory_limit: MemoryLimit) -> Result<()> {
        afford_factors(dataset, WIDTH, memory_limit)
    }

    /// Regularization that suits real stars would flatten a small and tidy dataset, which is cheap to validate on.
    fn likeliest_noise(dataset: &Dataset, options: &Options, progress: &Progress) -> Result<f32> {
        let mut squared_errors = [0.0; NOISES.len()];
        let splits = (SMALL / 10 / dataset.len().max(1)).clamp(1, 5);
        for seed in 0..splits as u64 {
            let (train, test) = dataset.split(Split::Random, 0.2, seed, progress)?;
            for (&noise, error) in NOISES.iter().zip(&mut squared_errors) {
                let model = Self::fit_for(noise, &train, options, progress)?;
                let users = 0..test.keys(Side::Users).len() as u32;
                let misses = users.flat_map(|user| model.misses(&train, &test, user));
                *error += misses.map(|miss| miss * miss).sum::<f64>();
            }
        }
        let best = squared_errors.into_iter().position_min_by(f64::total_cmp).expect("there are noises to try");
        Ok(NOISES[best])
    }

    fn fit_for(noise: f32, dataset: &Dataset, options: &Options, progress: &Progress) -> Result<Self> {
        let Options { scale, min_ratings, simd, memory_limit } = *options;
        let standard = Standard::of(dataset, &scale);
        let sample = dataset.sample(SAMPLED_RATINGS, memory_limit, progress)?;
        let matrices = |dataset| {
            let values = Dataset::scores(dataset).map(|score| standard.score(score, &scale));
            RatingMatrices::new(dataset, values, WIDTH, memory_limit, progress)
        };
        let ratings = matrices(dataset)?;
        let counts = ratings.item_counts();
        progress.expect(2 * (AUDIENCE_SWEEPS + SWEEPS) as u64);

        let per_user = ratings.average_row(Side::Users);
        let per_item = ratings.average_row(Side::Items);
        // The noise in a sparse matrix, which the factors must not fit, grows about like this.
        let strength = 2.4 * noise * (per_user * per_item).powf(0.25);
        let user_prior = Prior { strength, typical_user: Some(per_user) };

        // With no boost, only who rated an item counts, and not their scores.
        let by_raters = Confidence { gram: Vec::new(), regularization: 1.0, boost: 0.0 };
        let audiences =
            ImplicitAls::alternate(&ratings, by_raters, AUDIENCE.len(), AUDIENCE_SWEEPS, simd, progress)?.items;
        let mut items = first_items(&counts, &audiences, strength)?;
        drop(audiences);
        forget_rare(&mut items, &counts, min_ratings);

        let sweeps = Sweeps { user_prior: &user_prior, counts: &counts, options, progress };
        match &sample {
            Some(sample) => {
                // Each sampled user stands for many. One sweep over everyone then settles the rarer items.
                let share = sample.len() as f32 / dataset.len() as f32;
                sweeps.run(SWEEPS - 1, &matrices(sample)?, share * strength, &mut items)?;
                sweeps.run(1, &ratings, strength, &mut items)?;
            }
            None => sweeps.run(SWEEPS, &ratings, strength, &mut items)?,
        }

        let (rows, items) = share_rare(&items, &counts, min_ratings)?;
        Ok(Self { keys: dataset.keys(Side::Items).clone(), rows, items, prior: user_prior, standard, scale })
    }

    pub fn items(&self) -> &Keys {
        &self.keys
    }

    /// Folds a user in. One with no ratings gets the items' biases alone.
    pub fn user(&self, history: &History) -> [f32; WIDTH] {
        let rating = |&(item, score): &(u32, f64)| {
            Some(Entry { index: self.rows[item as usize], value: self.standard.score(score, &self.scale)? })
        };
        let ratings: Vec<_> = history.ratings.iter().filter_map(rating).collect();
        let mut user = new_user();
        self.items.fold_in(&mut user, &ratings, &self.prior, None);
        user
    }

    /// Within the range of the ratings, or None if there were none.
    pub fn predict(&self, user: &[f32; WIDTH], item: Option<Key>) -> Option<f64> {
        let item = item.and_then(|key| self.keys.find(key)).unwrap_or(self.keys.len() as u32);
        let Standard { mean, deviation, range } = self.standard;
        let (low, high) = range?;
        let standard_score = f64::from(dot(Scalar, user, self.items.row(self.rows[item as usize])));
        Some((mean + deviation * standard_score).clamp(low, high))
    }

    /// By how much it misses each rating of one of `test`'s users, if it was fitted on `train`.
    pub fn misses(&self, train: &Dataset, test: &Dataset, user: u32) -> Vec<f64> {
        let vector = self.user(&History::of_user(train, test.keys(Side::Users).key(user)));
        let guess = |item| self.predict(&vector, Some(test.keys(Side::Items).key(item))).unwrap_or_default();
        test.ratings(user)
            .filter(|&(_, score)| !self.scale.is_unrated(score))
            .map(|(item, score)| score - guess(item))
            .collect()
    }

    pub fn is_liked(&self, score: f64) -> bool {
        self.scale.is_liked(score)
    }
}

/// What every sweep over the ratings has in common.
struct Sweeps<'a> {
    user_prior: &'a Prior,
    /// Each item's number of ratings.
    counts: &'a [u32],
    options: &'a Options,
    progress: &'a Progress,
}

impl Sweeps<'_> {
    /// Improves users and `items` in turn, so many `times`. The items are regularized with a `strength`.
    fn run(
        &self,
        times: usize,
        ratings: &RatingMatrices<impl Values>,
        strength: f32,
        items: &mut Factors,
    ) -> Result<()> {
        let Options { simd, min_ratings, .. } = *self.options;
        let item_prior = Prior { strength, typical_user: None };
        let mut users = Factors::zeros(ratings.rows(Side::Users), WIDTH)?;
        users.rows_mut().for_each(|user| user.copy_from_slice(&new_user()));
        for _ in 0..times {
            users.improve(ratings, Side::Users, items, self.user_prior, simd, self.progress)?;
            items.improve(ratings, Side::Items, &users, &item_prior, simd, self.progress)?;
            forget_rare(items, self.counts, min_ratings);
        }
        Ok(())
    }
}

fn new_user() -> [f32; WIDTH] {
    std::array::from_fn(|entry| f32::from(entry == ITEM_BIAS))
}

fn first_items(counts: &[u32], audiences: &Factors, strength: f32) -> Result<Factors> {
    let log = |count: u32| (count as f32).ln_1p();
    let total = counts.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0);
    let typical_log =
        (counts.iter().map(|&count| f64::from(log(count)) * f64::from(count)).sum::<f64>() / total) as f32;

    let mut items = Factors::random(counts.len() + 1, WIDTH)?;
    for ((vector, item), &count) in items.rows_mut().zip(0..).zip(counts.iter().chain(&[0])) {
        vector[USER_BIAS] = 1.0;
        vector[ITEM_BIAS] = 0.0;
        vector[AUDIENCE].fill(0.0);
        if count == 0 {
            vector[FACTORS.start..].fill(0.0);
            continue;
        }
        vector[POPULARITY] = 0.4 * (log(count) - typical_log);
        // A direction, trusted as far as there are raters to give it, and sized to stand up to the regularization.
        let audience = audiences.row(item);
        let size = count as f32 / (count as f32 + 3.0) * strength / 14.0;
        add_scaled(Scalar, &mut vector[AUDIENCE], (size / dot(Scalar, audience, audience).max(1e-30)).sqrt(), audience);
    }
    Ok(items)
}

/// Leaves an item with fewer than `least` ratings nothing but their number.
fn forget_rare(items: &mut Factors, counts: &[u32], least: u32) {
    for (vector, _) in items.rows_mut().zip(counts).filter(|(_, count)| **count < least) {
        vector[ITEM_BIAS] = 0.0;
        vector[FACTORS].fill(0.0);
        vector[AUDIENCE].fill(0.0);
    }
}

/// Such items are alike if that number is, so they share a row. Returns each item's row, and the rows.
fn share_rare(items: &Factors, counts: &[u32], least: u32) -> Result<(Vec<u32>, Factors)> {
    let mut kept = Vec::new();
    let mut by_count = HashMap::new();
    let row = |(item, &count): (u32, &u32)| {
        let mut keep = || {
            kept.push(item);
            kept.len() as u32 - 1
        };
        if count < least.max(1) { *by_count.entry(count).or_insert_with(keep) } else { keep() }
    };
    let rows = (0..).zip(counts.iter().chain(&[0])).map(row).collect();

    let mut shared = Factors::zeros(kept.len(), WIDTH)?;
    shared.rows_mut().zip(kept).for_each(|(row, item)| row.copy_from_slice(items.row(item)));
    Ok((rows, shared))
}

impl HeapSize for Predictor {
    fn heap_bytes(&self) -> usize {
        self.keys.heap_bytes() + size_of_val(&self.rows[..]) + self.items.heap_bytes()
    }
}
