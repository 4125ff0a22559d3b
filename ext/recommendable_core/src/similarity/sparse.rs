//! The path for pairs within the long tail, where nearly every lane of a panel would be empty.
//!
//! A record's sums are gathered from its raters' rows, and only the records met there are scored. Each pair is met
//! from both ends, which adds its few terms twice but needs no lock or cache miss on the other record's list.

use std::sync::Mutex;

use bytemuck::Zeroable;

use super::cell::Cell;
use super::columns::{RecordColumns, Rows};
use super::hubs::Hubs;
use super::inputs::Inputs;
use super::measure::{Measure, add};
use super::pair_scorer::PairScorer;
use super::plan::Plan;
use crate::Result;
use crate::lists::{Neighbor, Top};
use crate::support::grouped::{Entry, Grouped, touch};
use crate::support::pages::Pages;

/// Records that a thread takes at a time.
const CHUNK: usize = 16;
/// Pairs that are scored at a time.
const BATCH: usize = 64;

/// O(Σ over raters but the hubs of (their ratings in the tail)²).
pub fn search<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: &Inputs<C, LANES>,
    scorer: &PairScorer<C, M, SUMS>,
    plan: &Plan,
    rows: &Rows<C>,
    hubs: &Hubs<C>,
    threads: usize,
    tops: &mut [Top],
) -> Result<()> {
    let Inputs { columns, options, progress, .. } = *inputs;
    let head = plan.head;
    let tail = tops.len();
    let rating_cost = plan.rating_cost(columns);

    let chunks = Mutex::new(tops.chunks_mut(CHUNK).zip((head..).step_by(CHUNK)));
    let next_chunk = || chunks.lock().expect("taking a chunk cannot panic").next();
    let results = rayon::broadcast(|thread| {
        if thread.index() >= threads {
            return Ok(());
        }
        let mut met = Met::<C, SUMS>::new(head, tail)?;
        options.simd.call(
            #[inline(always)]
            || {
                while let Some((tops, start)) = next_chunk() {
                    let mut ratings = 0;
                    for (top, rank) in tops.iter_mut().zip(start..).filter(|(top, _)| !top.is_closed()) {
                        progress.check()?;
                        ratings += columns.ratings(rank..rank + 1);
                        met.gather::<M>(rank, columns, rows, hubs);
                        hubs.offer((rank - head) as u32, |other| met.has(other), scorer, top);
                        if options.min_overlap > 1 {
                            met.keep_overlapping(scorer);
                        }
                        met.offer(rank, scorer, top);
                    }
                    progress.advance(rating_cost * ratings as u64)?;
                }
                Ok(())
            },
        )
    });
    results.into_iter().collect()
}

/// What the raters' rows take.
pub fn shared_bytes<C: Cell>(columns: &RecordColumns<C>, head: usize) -> usize {
    Grouped::<C>::bytes(columns.tiles.len() * columns.tile_raters, columns.ratings(head..columns.len()))
}

/// What a `Met` takes.
pub fn thread_bytes<C: Cell, const SUMS: usize>(tail: usize) -> usize {
    tail * (size_of::<[C::Total; SUMS]>() + size_of::<u32>() + size_of::<Neighbor>())
}

/// The records that share a rater with the current one, and their sums with it. Loops here write first and decide
/// afterwards whether to keep what they wrote, which leaves no branch to mispredict.
struct Met<'a, C: Cell, const SUMS: usize> {
    head: usize,
    /// All zero between records.
    sums: Pages<[C::Total; SUMS]>,
    others: Vec<u32>,
    len: usize,
    rows: Vec<(&'a [Entry<C>], C)>,
    candidates: Vec<Neighbor>,
}

impl<'a, C: Cell, const SUMS: usize> Met<'a, C, SUMS> {
    fn new(head: usize, tail: usize) -> Result<Self> {
        let sums = Pages::zeroed(tail)?;
        let others = vec![0; tail + 1];
        Ok(Self { head, sums, others, len: 0, rows: Vec::new(), candidates: Vec::new() })
    }

    #[inline(always)]
    fn gather<M: Measure<SUMS>>(&mut self, rank: usize, columns: &RecordColumns<C>, rows: &'a Rows<C>, hubs: &Hubs<C>) {
        self.rows.clear();
        for ((tile, rows), first) in columns.tiles.iter().zip(&rows.tiles).zip((0..).step_by(columns.tile_raters)) {
            let raters = tile.group(rank).iter().filter(|entry| !hubs.has(first + entry.index as usize));
            self.rows.extend(raters.map(|entry| (rows.group(entry.index as usize), entry.value)));
        }
        touch(self.rows.iter().map(|&(row, _)| row));

        let all_sums = &mut self.sums[..];
        let others = &mut self.others[..];
        let mut len = 0;
        for &(row, own) in &self.rows {
            for other in row {
                let sums = &mut all_sums[other.index as usize];
                others[len] = other.index;
                len += usize::from(sums[SUMS - 1] == C::Total::default());
                add::<C, M, SUMS>(sums, other.value, own);
            }
        }
        hubs.complete::<M, SUMS>((rank - self.head) as u32, &others[..len], all_sums);
        all_sums[rank - self.head] = Zeroable::zeroed();
        self.len = len;
    }

    #[inline(always)]
    fn has(&self, other: u32) -> bool {
        self.sums[other as usize][SUMS - 1] != C::Total::default()
    }

    /// In a long tail most pairs share one rater, and scoring each would cost a cache miss.
    #[inline(always)]
    fn keep_overlapping<M: Measure<SUMS>>(&mut self, scorer: &PairScorer<C, M, SUMS>) {
        let all_sums = &mut self.sums[..];
        let mut kept = 0;
        for position in 0..self.len {
            let other = self.others[position];
            let sums = &mut all_sums[other as usize];
            let is_kept = scorer.overlaps_enough(sums);
            *sums = std::hint::select_unpredictable(is_kept, *sums, Zeroable::zeroed());
            self.others[kept] = other;
            kept += usize::from(is_kept);
        }
        self.len = kept;
    }

    #[inline(always)]
    fn offer<M: Measure<SUMS>>(&mut self, rank: usize, scorer: &PairScorer<C, M, SUMS>, top: &mut Top) {
        let head = self.head;
        let floor = top.floor();
        self.candidates.resize(self.len + BATCH, floor);
        let all_sums = &mut self.sums[..];
        let candidates = &mut self.candidates[..];
        let records = &scorer.records[head..];
        let mut profiles = [[0.0; BATCH]; 2];
        let mut indices = [0; BATCH];
        let mut kept = 0;

        for others in self.others[..self.len].chunks(BATCH) {
            let mut sums = [[C::Total::default(); BATCH]; SUMS];
            for (lane, &other) in (0..BATCH).zip(others) {
                let found = std::mem::replace(&mut all_sums[other as usize], Zeroable::zeroed());
                (0..SUMS).for_each(|sum| sums[sum][lane] = found[sum]);
                let record = records[other as usize];
                indices[lane] = record.index;
                [profiles[0][lane], profiles[1][lane]] = record.profile;
            }
            let scores = scorer.scores(rank, &sums, &profiles, |lane| head + others[lane] as usize);
            let mut neighbors = [floor; BATCH];
            for lane in 0..BATCH {
                neighbors[lane] = Neighbor::new(indices[lane], scores[lane]);
            }
            for &neighbor in &neighbors[..others.len()] {
                candidates[kept] = neighbor;
                kept += usize::from(neighbor > floor);
            }
        }
        self.candidates.truncate(kept);
        top.absorb(&mut self.candidates);
    }
}
