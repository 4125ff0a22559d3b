//! The selection side of the dense path: a block's scores with one record go to both ends of each pair.

use std::array::from_fn;
use std::ops::Range;
use std::sync::MutexGuard;

use super::cell::Cell;
use super::measure::Measure;
use super::pair_scorer::{PairScorer, Profiles};
use super::shared_tops::{Run, SharedTops};
use crate::lists::{Neighbor, Top};

/// The run whose lock a block has, since its next partner is most often in the same one.
struct LockedRun<'a, 'tops, const LANES: usize> {
    number: usize,
    run: MutexGuard<'a, Run<'tops, LANES>>,
}

pub struct Block<'a, 'tops, C, M, const SUMS: usize, const LANES: usize> {
    pub ranks: Range<usize>,
    scorer: &'a PairScorer<'a, C, M, SUMS>,
    indices: [u32; LANES],
    profiles: Profiles<LANES>,
    /// What the block's own records have met, and the floor of each, side by side for a vector to test.
    found: [Top; LANES],
    floors: [f32; LANES],
    tops: &'a SharedTops<'tops, LANES>,
    locked: Option<LockedRun<'a, 'tops, LANES>>,
}

impl<'a, 'tops, C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize> Block<'a, 'tops, C, M, SUMS, LANES> {
    pub fn new(ranks: Range<usize>, scorer: &'a PairScorer<C, M, SUMS>, tops: &'a SharedTops<'tops, LANES>) -> Self {
        // A block that is short repeats its final record, in lanes that stay empty.
        let lanes: [usize; LANES] = from_fn(|lane| (ranks.start + lane).min(ranks.end - 1));
        let found = lanes.map(|rank| tops.lock(rank).top(rank).branch());
        Self {
            ranks,
            scorer,
            indices: lanes.map(|rank| scorer.records[rank].index),
            profiles: Profiles::of(lanes.map(|rank| scorer.records[rank])),
            floors: found.each_ref().map(|top| top.floor().score()),
            found,
            tops,
            locked: None,
        }
    }

    /// Takes the block's partners, best in order. Nearly all pairs are plainly below both floors, and are never scored.
    #[inline(always)]
    pub fn offer(&mut self, rank: usize, sums: &[[C::Total; LANES]; SUMS]) {
        let first = self.ranks.start;
        let index = self.scorer.records[rank].index;
        let ceilings = self.scorer.ceilings(rank, sums, &self.profiles);
        self.locked.take_if(|locked| locked.number != rank / LANES);
        let locked = self.locked.get_or_insert_with(|| LockedRun { number: rank / LANES, run: self.tops.lock(rank) });
        if let Some(kept) = locked.run.kept.place(rank, first) {
            kept.iter_mut().zip(&sums[0]).for_each(|(kept, &sum)| *kept = sum.into() as f32);
        }
        let top = locked.run.top(rank);

        let floor = top.floor().score();
        let mut hopeless = 0u64;
        // Masks as wide as the scores vectorize best.
        for half in (0..LANES).step_by(32) {
            let mut mask = 0u32;
            for bit in 0..LANES.min(32) {
                let ceiling = ceilings[half + bit];
                mask |= u32::from((ceiling < floor) & (ceiling < self.floors[half + bit])) << bit;
            }
            hopeless |= u64::from(mask) << half;
        }
        // Within the block, a record meets only those ranked before it.
        let lanes = if self.ranks.contains(&rank) { rank - first } else { self.ranks.len() };
        let meets = u64::MAX.unbounded_shr(64 - lanes as u32);

        for lane in set_bits(meets & !hopeless) {
            let score = self.scorer.score(rank, first + lane, from_fn(|sum| sums[sum][lane]));
            top.offer(Neighbor::new(self.indices[lane], score));
            self.found[lane].offer(Neighbor::new(index, score));
            self.floors[lane] = self.found[lane].floor().score();
        }
    }

    /// Lets other threads at the lists that it has offered to.
    #[inline(always)]
    pub fn pause(&mut self) {
        self.locked = None;
    }

    pub fn close(self) {
        self.ranks.zip(self.found).for_each(|(rank, found)| self.tops.lock(rank).top(rank).merge(found));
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
