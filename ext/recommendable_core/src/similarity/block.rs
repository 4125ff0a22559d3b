//! The selection side of the dense path: a block's scores with one record go to both ends of each pair.

use std::array::from_fn;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::cell::Cell;
use super::measure::Measure;
use super::pair_scorer::PairScorer;
use crate::Result;
use crate::lists::{Neighbor, Top};
use crate::support::pages::Pages;

/// Every record's selection, under a lock for each run of `LANES`.
pub struct SharedTops<'a, const LANES: usize> {
    runs: Vec<Mutex<&'a mut [Top]>>,
}

/// The run whose lock a block has, since its next partner is most often in the same one.
struct LockedRun<'a, 'tops> {
    number: usize,
    tops: MutexGuard<'a, &'tops mut [Top]>,
}

impl<'a, const LANES: usize> SharedTops<'a, LANES> {
    pub fn new(tops: &'a mut [Top]) -> Self {
        Self { runs: tops.chunks_mut(LANES).map(Mutex::new).collect() }
    }

    fn lock(&self, rank: usize) -> MutexGuard<'_, &'a mut [Top]> {
        self.runs[rank / LANES].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A block's first sum with each record from its own first on.
pub type Kept<const LANES: usize> = Pages<[f32; LANES]>;

pub struct Block<'a, 'tops, C, M, const SUMS: usize, const LANES: usize> {
    pub ranks: Range<usize>,
    scorer: &'a PairScorer<'a, C, M, SUMS>,
    indices: [u32; LANES],
    profiles: [[f64; LANES]; 2],
    /// What the block's own records have met, and the floor of each, side by side for a vector to test.
    found: [Top; LANES],
    floors: [Neighbor; LANES],
    kept: Option<Kept<LANES>>,
    tops: &'a SharedTops<'tops, LANES>,
    locked: Option<LockedRun<'a, 'tops>>,
}

impl<'a, 'tops, C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize> Block<'a, 'tops, C, M, SUMS, LANES> {
    pub fn new(
        ranks: Range<usize>,
        scorer: &'a PairScorer<C, M, SUMS>,
        tops: &'a SharedTops<'tops, LANES>,
        keep: bool,
    ) -> Result<Self> {
        // A block that is short repeats its final record, in lanes that stay empty.
        let lanes: [usize; LANES] = from_fn(|lane| (ranks.start + lane).min(ranks.end - 1));
        let found = lanes.map(|rank| tops.lock(rank)[rank % LANES].branch());
        Ok(Self {
            kept: keep.then(|| Pages::zeroed(scorer.records.len() - ranks.start)).transpose()?,
            ranks,
            scorer,
            indices: lanes.map(|rank| scorer.records[rank].index),
            profiles: from_fn(|part| lanes.map(|rank| scorer.records[rank].profile[part])),
            floors: found.each_ref().map(Top::floor),
            found,
            tops,
            locked: None,
        })
    }

    /// Takes the block's partners, best in order. Nearly all pairs fail both floors.
    #[inline(always)]
    pub fn offer(&mut self, rank: usize, sums: &[[C::Total; LANES]; SUMS]) {
        let first = self.ranks.start;
        let index = self.scorer.records[rank].index;
        if let Some(kept) = &mut self.kept {
            kept[rank - first].iter_mut().zip(&sums[0]).for_each(|(kept, &sum)| *kept = sum.into() as f32);
        }
        let scores = self.scorer.scores(rank, sums, &self.profiles, |lane| first + lane);
        self.locked.take_if(|locked| locked.number != rank / LANES);
        let run = self.locked.get_or_insert_with(|| LockedRun { number: rank / LANES, tops: self.tops.lock(rank) });
        let top = &mut run.tops[rank % LANES];

        let mut for_record = 0u64;
        let mut for_lanes = 0u64;
        for (lane, &score) in scores.iter().enumerate() {
            for_record |= u64::from(Neighbor::new(self.indices[lane], score) > top.floor()) << lane;
            for_lanes |= u64::from(Neighbor::new(index, score) > self.floors[lane]) << lane;
        }
        // Within the block, a record meets only those ranked before it.
        let earlier = if self.ranks.contains(&rank) { (1 << (rank - first)) - 1 } else { u64::MAX };

        for lane in set_bits(for_record & earlier) {
            top.offer(Neighbor::new(self.indices[lane], scores[lane]));
        }
        for lane in set_bits(for_lanes & earlier) {
            self.found[lane].offer(Neighbor::new(index, scores[lane]));
            self.floors[lane] = self.found[lane].floor();
        }
    }

    /// Lets other threads at the lists that it has offered to.
    #[inline(always)]
    pub fn pause(&mut self) {
        self.locked = None;
    }

    pub fn close(self) -> Option<Kept<LANES>> {
        self.ranks.zip(self.found).for_each(|(rank, found)| self.tops.lock(rank)[rank % LANES].merge(found));
        self.kept
    }
}

#[inline(always)]
fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
