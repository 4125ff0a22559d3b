//! Every record's selection, for all threads to offer to.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::kept::KeptRows;
use crate::lists::{Neighbor, Top};

/// There is a lock for each run of `LANES` records.
pub struct SharedTops<'a, const LANES: usize> {
    runs: Vec<Mutex<Run<'a, LANES>>>,
}

pub struct Run<'a, const LANES: usize> {
    tops: &'a mut [Top],
    pub kept: KeptRows<'a, LANES>,
}

impl<'a, const LANES: usize> SharedTops<'a, LANES> {
    pub fn new(tops: &'a mut [Top], kept: impl IntoIterator<Item = KeptRows<'a, LANES>>) -> Self {
        let mut kept = kept.into_iter();
        let run = |tops| Mutex::new(Run { tops, kept: kept.next().unwrap_or_default() });
        Self { runs: tops.chunks_mut(LANES).map(run).collect() }
    }

    /// Returns the list's floor.
    pub fn offer(&self, rank: usize, candidate: Neighbor) -> Neighbor {
        let mut run = self.lock(rank);
        let top = run.top(rank);
        top.offer(candidate);
        top.floor()
    }

    pub fn lock(&self, rank: usize) -> MutexGuard<'_, Run<'a, LANES>> {
        self.runs[rank / LANES].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<const LANES: usize> Run<'_, LANES> {
    #[inline(always)]
    pub fn top(&mut self, rank: usize) -> &mut Top {
        &mut self.tops[rank % LANES]
    }
}
