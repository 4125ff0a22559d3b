//! Scores that a database has counted, such as friends in common.

use crate::dataset::batch;
use crate::keys::{Keys, OwnedKey};
use crate::lists::Neighbor;
use crate::support::memory::vec_bytes;
use crate::{HeapSize, Result};

pub struct Counted {
    pub items: Keys,
    /// By index into `items`.
    pub scores: Vec<Neighbor>,
}

impl Counted {
    /// Reads rows of a key and a count. No key comes twice.
    pub fn of_batch(batch: &[u8], rows: usize) -> Result<Self> {
        let mut counts = Vec::new();
        batch::each_key(batch, rows, |key, [count]| {
            counts.push((OwnedKey::from(key), count as f32));
            Ok(())
        })?;
        counts.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        let items = Keys::from_sorted(counts.iter().map(|(key, _)| key.key()));
        let scores = (0..).zip(counts).map(|(item, (_, count))| Neighbor::new(item, count)).collect();
        Ok(Self { items, scores })
    }
}

impl HeapSize for Counted {
    fn heap_bytes(&self) -> usize {
        self.items.heap_bytes() + vec_bytes(&self.scores)
    }
}
