//! The SIMD path: every pair with a record in the head, once.
//!
//! A block of records is spread into a *panel*, which has a row for each rater and a lane for each record. Walking a
//! less popular record's column, and adding up its raters' rows, then gives its sums with the whole block. The sums
//! stay in registers, so a step is one cache line read and nothing written.

use std::array::from_fn;
use std::sync::Mutex;

use rayon::prelude::*;

use super::cell::Cell;
use super::kernel::{Kernel, Scorer};
use super::measure::Measure;
use super::plan::block_cost;
use crate::Result;
use crate::grouped::Entry;
use crate::lists::{Neighbor, Top};
use crate::pages::Pages;

/// Records that a thread takes at a time.
const CHUNK: usize = 32;

/// O(Σ over ratings of min(rank, head) / LANES).
pub fn search<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    kernel: &Kernel<C, LANES>,
    scorer: &Scorer<C, M, SUMS>,
    head: usize,
    tops: &mut [Top],
) -> Result<()> {
    let Kernel { columns, options, progress, .. } = *kernel;
    let mut panel = Pages::<[C; LANES]>::zeroed(if head == 0 { 0 } else { columns.raters() })?;

    for first in (0..head).step_by(LANES) {
        spread(kernel, first, &mut panel);
        // A last block that is short repeats its final record, whose extra lanes are empty.
        let ranks: [usize; LANES] = from_fn(|lane| (first + lane).min(columns.len() - 1));
        let block = Block {
            first,
            panel: &panel,
            run: kernel.grid.run,
            indices: ranks.map(|rank| columns.indices[rank]),
            profiles: from_fn(|part| ranks.map(|rank| scorer.profiles[rank][part])),
        };
        let lane_tops = ranks.map(|rank| tops[rank].branch());

        let chunks = Mutex::new(tops[first..].chunks_mut(CHUNK).zip((first..).step_by(CHUNK)));
        let next_chunk = || chunks.lock().expect("taking a chunk cannot panic").next();
        let found = rayon::broadcast(|_| {
            let mut lane_tops = lane_tops.clone();
            options.simd.run(
                #[inline(always)]
                || {
                    let mut floors = from_fn(|lane| lane_tops[lane].floor());
                    while let Some((tops, start)) = next_chunk() {
                        for (top, rank) in tops.iter_mut().zip(start..) {
                            progress.check()?;
                            let sums = block.sums::<M, SUMS>(columns.column(rank));
                            let scores = scorer.scores(rank, &sums, &block.profiles, |lane| first + lane);
                            block.offer(rank, columns.indices[rank], &scores, top, &mut lane_tops, &mut floors);
                        }
                    }
                    Ok(())
                },
            )?;
            Ok(lane_tops)
        });

        for lane_tops in found.into_iter().collect::<Result<Vec<_>>>()? {
            tops[first..].iter_mut().zip(lane_tops).for_each(|(top, found)| top.merge(found));
        }
        progress.advance(block_cost(columns, first, LANES))?;
    }
    Ok(())
}

/// Replaces the previous block's scores in the panel with those of the block at `first`.
fn spread<C: Cell, const LANES: usize>(kernel: &Kernel<C, LANES>, first: usize, panel: &mut [[C; LANES]]) {
    const ROWS: usize = 4096;
    let columns = kernel.columns;
    panel.par_chunks_mut(ROWS).enumerate().for_each(|(number, rows)| {
        let start = number * ROWS;
        let within = |rank: usize| {
            let column = columns.column(rank);
            let column = &column[column.partition_point(|entry| (entry.index as usize) < start)..];
            column.iter().take_while(move |entry| (entry.index as usize) < start + ROWS)
        };
        if first == 0 {
            rows.fill([C::MISSING; LANES]);
        }
        for (lane, rank) in (first.saturating_sub(LANES)..first).enumerate() {
            within(rank).for_each(|entry| rows[entry.index as usize - start][lane] = C::MISSING);
        }
        for (lane, rank) in (first..columns.len()).take(LANES).enumerate() {
            within(rank).for_each(|entry| rows[entry.index as usize - start][lane] = entry.value);
        }
    });
}

struct Block<'a, C, const LANES: usize> {
    first: usize,
    panel: &'a [[C; LANES]],
    run: usize,
    indices: [u32; LANES],
    profiles: [[f64; LANES]; 2],
}

impl<C: Cell, const LANES: usize> Block<'_, C, LANES> {
    #[inline(always)]
    fn sums<M: Measure<SUMS>, const SUMS: usize>(&self, column: &[Entry<C>]) -> [[C::Total; LANES]; SUMS] {
        let mut totals = [[C::Total::default(); LANES]; SUMS];
        for run in column.chunks(self.run) {
            let mut sums = [[C::Term::default(); LANES]; SUMS];
            for entry in run {
                let row = self.panel[entry.index as usize];
                for lane in 0..LANES {
                    let terms = M::terms(C::Term::from(row[lane]), C::Term::from(entry.value));
                    for sum in 0..SUMS {
                        sums[sum][lane] += terms[sum];
                    }
                }
            }
            for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
                *total += C::Total::from(sum);
            }
        }
        totals
    }

    /// Offers each pair to both of its records. Nearly all fail the two floors, which are tested a vector at a time.
    #[inline(always)]
    fn offer(
        &self,
        rank: usize,
        index: u32,
        scores: &[f32; LANES],
        top: &mut Top,
        lane_tops: &mut [Top; LANES],
        floors: &mut [Neighbor; LANES],
    ) {
        let (mut for_record, mut for_lanes) = (0u64, 0u64);
        for lane in 0..LANES {
            for_record |= u64::from(Neighbor::new(self.indices[lane], scores[lane]) > top.floor()) << lane;
            for_lanes |= u64::from(Neighbor::new(index, scores[lane]) > floors[lane]) << lane;
        }
        // Within the block, a record meets only those ranked before it.
        let earlier = if rank - self.first < LANES { (1 << (rank - self.first)) - 1 } else { u64::MAX };

        for lane in set_bits(for_record & earlier) {
            top.offer(Neighbor::new(self.indices[lane], scores[lane]));
        }
        for lane in set_bits(for_lanes & earlier) {
            lane_tops[lane].offer(Neighbor::new(index, scores[lane]));
            floors[lane] = lane_tops[lane].floor();
        }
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
