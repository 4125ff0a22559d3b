//! How much a score says that its user wants more of the same.

use serde::{Deserialize, Serialize};

use crate::dataset::{Dataset, Feedback};

/// A score this far up the scale, 2 of 5 stars, is neither for nor against.
const NEUTRAL: f64 = 0.25;
/// A score this far up, 3.5 of 5 stars, is a like.
const LIKED: f64 = 0.625;
/// Dislikes count for little, since people pick what they expect to like: a miss is still near their taste.
const DISLIKE: f32 = 0.15;
/// The weight of an item that was picked up but not rated: that of 4 stars.
const UNRATED: f32 = 2.0 / 3.0;
const SAMPLE: usize = 100_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Preference {
    Opinions { low: f64, high: f64, zero_is_unrated: bool },
    Amounts { typical: f64 },
}

impl Preference {
    pub fn of(dataset: &Dataset, feedback: Feedback) -> Self {
        let scores = dataset.scores();
        let sample = (0..dataset.len()).step_by(dataset.len() / SAMPLE + 1).map(|at| scores.get(at));
        Self::of_sample(sample.collect(), feedback)
    }

    pub fn of_sample(mut sample: Vec<f64>, feedback: Feedback) -> Self {
        sample.sort_by(f64::total_cmp);
        // The rare ends are left out, so that a stray score does not set the scale.
        let strays = sample.len() / 1000;
        let usual = &sample[strays..sample.len() - strays];
        let (least, high) = usual.first().copied().zip(usual.last().copied()).unwrap_or_default();
        // Stars start at 1 whether or not anyone has given so few.
        let low = if least >= 0.0 && high > 1.0 { 1.0 } else { least.min(0.0) };

        // No scale of opinions is long and has nearly all its scores at the bottom. Play counts and quantities do.
        let heavy_tailed = least > 0.0 && high > 10.0 && usual[usual.len() * 4 / 5] <= low + (high - low) * NEUTRAL;
        if feedback == Feedback::Implicit || heavy_tailed {
            sample.retain(|&amount| amount > 0.0);
            return Self::Amounts { typical: sample.get(sample.len() / 2).copied().unwrap_or(1.0) };
        }

        // Sites that store "not rated" as 0 have more zeros than any real score, which no scale of opinions has.
        let levels: Vec<_> = usual.chunk_by(|a, b| a == b).collect();
        let zero_is_unrated =
            least == 0.0 && levels.len() > 4 && levels[1..].iter().all(|level| 2 * level.len() < levels[0].len());
        Self::Opinions { low, high, zero_is_unrated }
    }

    /// 1 for the best opinion or a typical amount, and below 0 for a dislike.
    #[inline]
    pub fn weight(&self, score: f64) -> f32 {
        match *self {
            Self::Opinions { zero_is_unrated: true, .. } if score == 0.0 => UNRATED,
            Self::Opinions { low, high, .. } if low == high => 1.0,
            Self::Opinions { low, high, .. } => {
                let neutral = if low < 0.0 && high > 0.0 { 0.0 } else { low + (high - low) * NEUTRAL };
                let weight = ((score - neutral) / (high - neutral)).clamp(-1.0, 1.0) as f32;
                if weight < 0.0 { weight * DISLIKE } else { weight }
            }
            Self::Amounts { typical } if score == typical => 1.0,
            Self::Amounts { typical } => (1.0 + (score.max(0.0) / typical).min(1e9) as f32).log2().sqrt(),
        }
    }

    /// A score of weight 1.
    pub fn full_score(&self) -> f64 {
        match *self {
            Self::Opinions { high, .. } => high,
            Self::Amounts { typical } => typical,
        }
    }

    pub fn is_liked(&self, score: f64) -> bool {
        match *self {
            Self::Opinions { low, high, .. } => score >= low + (high - low) * LIKED,
            Self::Amounts { .. } => score > 0.0,
        }
    }
}
