//! Finds the scale that scores are on. Every rule goes by shares of the rows, so that a few odd ones change nothing.

use super::builder::MAX_SCORE;
use super::ratings::Dataset;
use super::scale::{Opinions, Scale};

/// A scale is found from this many quantiles of the scores, which a database can work out too.
pub const QUANTILES: usize = 5000;
/// Of more ratings than this, the quantiles are those of an even sample.
const SAMPLE: usize = 200_000;
/// Scores that fewer than one row in so many has are strays, and do not set the scale.
const STRAYS: usize = 50;

/// Whether scores are opinions or amounts.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Feedback {
    Explicit,
    Implicit,
}

/// What the app has said about its scores.
#[derive(Clone, Copy, Debug)]
pub struct Hints {
    pub feedback: Feedback,
    /// The worst and the best opinion.
    pub range: Option<(f64, f64)>,
    /// Where amounts fade with age, the amount of one fresh event.
    pub fresh: Option<f64>,
}

impl Scale {
    pub fn of(dataset: &Dataset, hints: &Hints) -> Self {
        let positions = (0..dataset.len()).step_by(dataset.len().div_ceil(SAMPLE).max(1));
        let mut sample: Vec<_> = positions.map(|position| dataset.scores().get(position)).collect();
        sample.sort_unstable_by(f64::total_cmp);
        Self::of_quantiles(&quantiles(&sample), hints)
    }

    /// The `scores` ascend.
    pub fn of_quantiles(scores: &[f64], hints: &Hints) -> Self {
        let positive = &scores[scores.partition_point(|&score| score <= 0.0)..];
        if let Some((low, high)) = hints.range {
            return Self::Opinions(Opinions::between(low, high, (low > 0.0).then_some((-MAX_SCORE, 0.0))));
        }
        if let Some(fresh) = hints.fresh {
            return Self::Faded { typical: typical_fresh_amount(positive, fresh) };
        }
        if hints.feedback == Feedback::Implicit || are_amounts(scores, positive) {
            return Self::Amounts { typical: positive.get(positive.len() / 2).copied().unwrap_or(1.0) };
        }
        Self::Opinions(opinions(scores, positive))
    }
}

/// The least score of each tile, with the larger tiles first, as SQL's NTILE cuts them.
fn quantiles(sorted: &[f64]) -> Vec<f64> {
    let size = sorted.len() / QUANTILES;
    let larger = sorted.len() % QUANTILES;
    (0..QUANTILES.min(sorted.len())).map(|tile| sorted[tile * size + tile.min(larger)]).collect()
}

/// Opinions gather in the upper half of their scale. Quantities, prices and play counts thin out toward the top.
fn are_amounts(scores: &[f64], positive: &[f64]) -> bool {
    let (least, most) = usual_ends(positive, scores.len());
    let below = |share: f64| positive.partition_point(|&score| score < least + (most - least) * share);
    let negative = scores.partition_point(|&score| score < 0.0);

    let mostly_low = 3 * below(0.5) >= 2 * positive.len();
    let seldom_high = 5 * below(0.75) > 4 * positive.len();
    least < most && mostly_low && seldom_high && 4 * negative < scores.len()
}

fn opinions(scores: &[f64], positive: &[f64]) -> Opinions {
    let unrated = unrated_marks(scores, positive);
    let rated = &scores[unrated.map_or(0, |(_, mark)| scores.partition_point(|&score| score <= mark))..];
    let (least, high) = usual_ends(rated, scores.len());
    // Stars start at 1, whether or not anyone has given so few, or fewer.
    let start = if least >= 0.0 && high > 1.0 { 1.0 } else { least.min(0.0) };
    let low = if least == 0.0 { 0.0 } else { start };
    Opinions { low, ..Opinions::between(start, high, unrated) }
}

/// Apps store "picked, but not rated" as 0 or as −1, below a scale of stars.
fn unrated_marks(scores: &[f64], positive: &[f64]) -> Option<(f64, f64)> {
    let levels = scores.chunk_by(|a, b| a == b).filter(|level| STRAYS * level.len() >= scores.len());
    let levels: Vec<_> = levels.filter(|level| level[0] > 0.0).collect();
    let count = |wanted: f64| scores.iter().filter(|&&score| score == wanted).count();

    // No scale of opinions has twice as many zeros as any other score.
    let zeros = count(0.0);
    if levels.len() >= 4 && levels.iter().all(|level| 2 * level.len() < zeros) {
        return Some((-MAX_SCORE, 0.0));
    }
    // A scale with negative scores reaches about as far down as up.
    let other_negatives = scores.partition_point(|&score| score < 0.0) - count(-1.0);
    let (_, highest) = usual_ends(positive, scores.len());
    (highest >= 3.0 && STRAYS * other_negatives < scores.len()).then_some((-MAX_SCORE, -1.0))
}

/// The median of the `amounts`, where one that has faded below that median counts for as much less.
fn typical_fresh_amount(amounts: &[f64], fresh: f64) -> f64 {
    let Some(&largest) = amounts.last() else { return fresh };
    let large = amounts[amounts.len().saturating_sub(2 + amounts.len() / 100)];
    let mut typical = large.max(fresh.min(largest));
    loop {
        let share = |amount: &f64| (amount / typical).min(1.0);
        let mut left = amounts.iter().map(share).sum::<f64>() / 2.0;
        let reaches_the_middle = |amount: &&f64| {
            left -= share(amount);
            left <= 0.0
        };
        match amounts.iter().rev().find(reaches_the_middle) {
            Some(&median) if median < typical => typical = median,
            _ => return typical,
        }
    }
}

/// The least and the greatest of ascending scores, less the strays at each end. Where the scores are few of `all`
/// the rows, a hundredth of those is a larger share of them.
fn usual_ends(scores: &[f64], all: usize) -> (f64, f64) {
    let strays = (scores.len() / STRAYS).max(all / 80).min(scores.len() / 4);
    let usual = &scores[strays..scores.len() - strays];
    usual.first().copied().zip(usual.last().copied()).unwrap_or_default()
}
