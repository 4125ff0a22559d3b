//! Figures that tell whether there are enough ratings to trust the lists.

use rayon::prelude::*;

use super::ratings::{Dataset, Side};
use crate::lists::Lists;

/// How many of the `counts` are 0, 1, 2 to 3, 4 to 7, and so on. The `idle` are so many more zeros.
pub fn spread(counts: &[u32], idle: usize) -> Vec<usize> {
    let mut bins = Vec::from_iter((idle > 0).then_some(idle));
    for count in counts {
        let bin = (u32::BITS - count.leading_zeros()) as usize;
        bins.resize(bins.len().max(bin + 1), 0);
        bins[bin] += 1;
    }
    bins
}

/// How many of the `counts` are above 0 and under `least`.
pub fn too_few(counts: &[u32], least: u32) -> usize {
    counts.iter().filter(|count| (1..least).contains(count)).count()
}

/// How many items have just one rater in common with their best neighbor. O(ratings) at worst.
pub fn resting_on_one_rater(dataset: &Dataset, lists: &Lists) -> usize {
    let items = dataset.keys(Side::Items).len();
    let best: Vec<_> = (0..items as u32).map(|item| lists.neighbors(item).first().map(|best| best.index())).collect();
    let users = dataset.keys(Side::Users).len() as u32;
    let parts = rayon::current_num_threads() as u32;
    let users_a_part = users.div_ceil(parts) as usize;
    let count = |part: u32| {
        // An item leaves the search once two raters are found, and for popular ones that is soon.
        let mut overlaps: Vec<u8> = best.iter().map(|best| if best.is_some() { 0 } else { 2 }).collect();
        for user in (0..users).skip(part as usize * users_a_part).take(users_a_part) {
            let row = &dataset.rated_items()[dataset.row(user)];
            for &item in row {
                if overlaps[item as usize] < 2
                    && best[item as usize].is_some_and(|best| row.binary_search(&best).is_ok())
                {
                    overlaps[item as usize] += 1;
                }
            }
        }
        overlaps
    };
    let overlaps: Vec<_> = (0..parts).into_par_iter().map(count).collect();
    (0..items).filter(|&item| overlaps.iter().map(|part| u32::from(part[item])).sum::<u32>() == 1).count()
}
