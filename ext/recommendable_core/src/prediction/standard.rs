//! Scores with a mean of 0 and a deviation of 1, so that one regularization suits every scale.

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
        let rated = dataset.scores().map(|score| (!scale.is_unrated(score)).then(|| scale.clamp(score)));
        let scores = || (0..dataset.len()).filter_map(&rated);
        let mut count = 0.0;
        let mut sum = 0.0;
        let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
        for score in scores() {
            count += 1.0;
            sum += score;
            (least, most) = (least.min(score), most.max(score));
        }
        let range = (count > 0.0).then_some((least, most));
        let count = f64::max(count, 1.0);
        let mean = sum / count;
        let squares: f64 = scores().map(|score| (score - mean).powi(2)).sum();
        Self { mean, deviation: (squares / count).sqrt().max(1e-100), range }
    }

    /// None for a mark that means "not rated".
    #[inline]
    pub fn score(&self, score: f64, scale: &Scale) -> Option<f32> {
        let (low, high) = self.range?;
        (!scale.is_unrated(score)).then(|| ((score.clamp(low, high) - self.mean) / self.deviation) as f32)
    }
}
