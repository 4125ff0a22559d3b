//! The order of items for someone of whom nothing is known.

use super::Preference;
use crate::dataset::{Dataset, Side};
use crate::lists::Neighbor;

/// For 95% confidence.
const Z: f64 = 1.96;

pub fn of(dataset: &Dataset, preference: &Preference) -> Vec<Neighbor> {
    let counts = dataset.counts(Side::Items);
    let sums = |low, high| {
        let mut sums = vec![0.0; counts.len()];
        for (position, &item) in dataset.rated_items().iter().enumerate() {
            sums[item as usize] += dataset.scores().get(position).clamp(low, high);
        }
        sums
    };
    rank(&counts, sums, preference)
}

/// By count, or for opinions by a lower confidence bound of the mean, so that one rave does not top the list.
/// `sums` gives each item's total score, for a scale with these ends.
pub fn rank(counts: &[u32], sums: impl FnOnce(f64, f64) -> Vec<f64>, preference: &Preference) -> Vec<Neighbor> {
    let scores: Vec<f64> = match *preference {
        Preference::Opinions { low, high, zero_is_unrated: false } if low < high => {
            let bound = |(sum, &count): (f64, &u32)| {
                wilson_bound(((sum / f64::from(count) - low) / (high - low)).clamp(0.0, 1.0), count.into())
            };
            sums(low, high).into_iter().zip(counts).map(bound).collect()
        }
        _ => counts.iter().map(|&count| count.into()).collect(),
    };
    let rated = (0..).zip(scores).filter(|&(item, _)| counts[item as usize] > 0);
    let mut ranked: Vec<_> = rated.map(|(item, score)| Neighbor::new(item, score as f32)).collect();
    ranked.sort_unstable_by(|a, b| b.cmp(a));
    ranked
}

/// The lower end of Wilson's interval for a `mean` between 0 and 1. Kept above zero, which would mean "unlisted".
fn wilson_bound(mean: f64, n: f64) -> f64 {
    let margin = Z * ((mean * (1.0 - mean)).max(0.0) / n + Z * Z / (4.0 * n * n)).sqrt();
    ((mean + Z * Z / (2.0 * n) - margin) / (1.0 + Z * Z / n)).max(1e-9)
}
