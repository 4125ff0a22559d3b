//! The order of items for someone of whom nothing is known: by the sum of what their ratings say.

use crate::dataset::{Dataset, Scale, Side};
use crate::lists::{Neighbor, sort_best_first};

pub fn of(dataset: &Dataset, scale: &Scale) -> Vec<Neighbor> {
    let weight = dataset.scores().map(|score| scale.weight(score));
    let mut sums = vec![0.0; dataset.keys(Side::Items).len()];
    for (position, &item) in dataset.rated_items().iter().enumerate() {
        sums[item as usize] += weight(position);
    }
    rank(&dataset.counts(Side::Items), &sums)
}

/// Every item that has a rating, by its sum of weights.
pub fn rank(counts: &[u32], sums: &[f64]) -> Vec<Neighbor> {
    let rated = (0..).zip(sums).filter(|&(item, _)| counts[item as usize] > 0);
    let mut ranked: Vec<_> = rated.map(|(item, &sum)| Neighbor::new(item, sum as f32)).collect();
    sort_best_first(&mut ranked);
    ranked
}
