//! Scores with a mean of 0 and a deviation of 1, so that one regularization suits every scale.

use itertools::Itertools;

use crate::dataset::{Dataset, Scale};

/// The map from scores to standard ones, with a mean of 0 and a deviation of 1.
#[derive(Clone, Copy)]
pub struct Standard {
    pub mean: f64,
    pub deviation: f64,
    /// The least and the greatest score, if there were any.
    pub range: Option<(f64, f64)>,
}

impl Standard {
    pub fn of(dataset: &Dataset, scale: &Scale) -> Self {
        let scores = || {
            let all = (0..dataset.len()).map(|position| dataset.scores().get(position));
            all.filter(|&score| !scale.is_unrated(score)).map(|score| scale.clamp(score))
        };
        let count = scores().count().max(1) as f64;
        let mean = scores().sum::<f64>() / count;
        let squares: f64 = scores().map(|score| (score - mean).powi(2)).sum();
        Self { mean, deviation: (squares / count).sqrt().max(1e-100), range: scores().minmax().into_option() }
    }

    /// None for a mark that means "not rated".
    #[inline]
    pub fn score(&self, score: f64, scale: &Scale) -> Option<f32> {
        let (low, high) = self.range?;
        (!scale.is_unrated(score)).then(|| ((score.clamp(low, high) - self.mean) / self.deviation) as f32)
    }
}
