//! How one list did against the items that were wanted. Gains are binary, and the ideal list has min(k, wanted) hits.

use foldhash::HashSet;

use crate::keys::Key;

pub struct ListQuality {
    pub ndcg: f64,
    pub recall: f64,
    pub precision: f64,
    /// 1 if it has any wanted item, and otherwise 0.
    pub hit: f64,
}

impl ListQuality {
    pub fn of(list: &[(Key, f32)], wanted: &HashSet<Key>, k: usize) -> Self {
        let gain = |position: usize| (position as f64 + 2.0).log2().recip();
        let hits: Vec<_> = (0..list.len()).filter(|&position| wanted.contains(&list[position].0)).collect();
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
