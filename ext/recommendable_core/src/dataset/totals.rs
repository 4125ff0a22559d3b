//! All that a ranker needs to know of ratings that stay in the database.

use std::sync::Arc;

use super::batch;
use crate::keys::Keys;
use crate::support::memory::vec_bytes;
use crate::{HeapSize, Result};

pub struct Totals {
    pub(crate) keys: Arc<Keys>,
    /// Each record's number of ratings, and the sum of their weights.
    pub counts: Vec<u32>,
    pub(crate) sums: Vec<f64>,
}

impl Totals {
    /// Reads rows of a key, a count and a sum.
    pub fn of_batch(keys: &Arc<Keys>, batch: &[u8], rows: usize) -> Result<Self> {
        let mut counts = vec![0; keys.len()];
        let mut sums = vec![0.0; keys.len()];
        batch::each_key(batch, rows, |key, [count, sum]| {
            if let Some(index) = keys.index(key) {
                counts[index as usize] = count as u32;
                sums[index as usize] = sum;
            }
            Ok(())
        })?;
        Ok(Self { keys: keys.clone(), counts, sums })
    }
}

impl HeapSize for Totals {
    fn heap_bytes(&self) -> usize {
        self.keys.heap_bytes() + vec_bytes(&self.counts) + vec_bytes(&self.sums)
    }
}
