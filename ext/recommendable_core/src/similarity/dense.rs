//! The SIMD path: every pair with a record in the head, once.
//!
//! A block of records is spread into a *panel*, which has a row for each rater of a tile and a lane for each record.
//! Walking a less popular record's column, and adding up its raters' rows, then gives its sums with the whole block.
//! The sums stay in registers, so a step is one cache line read and nothing written.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bytemuck::{cast_slice, cast_slice_mut};

use super::block::Block;
use super::cell::{Cell, Grid};
use super::inputs::Inputs;
use super::kept::Kept;
use super::measure::Measure;
use super::pair_scorer::PairScorer;
use super::plan::block_cost;
use super::products;
use super::schedule::Schedule;
use super::shared_tops::SharedTops;
use super::sieve::Sieve;
use crate::Result;
use crate::lists::Top;
use crate::support::grouped::{Entry, Grouped};
use crate::support::pages::Pages;

/// How many records' sums a thread carries from tile to tile.
const SPAN: usize = 1 << 15;

type Sums<T, const SUMS: usize, const LANES: usize> = [[T; LANES]; SUMS];

/// O(Σ over ratings of min(rank, head) / LANES).
pub fn search<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    inputs: &Inputs<C, LANES>,
    scorer: &PairScorer<C, M, SUMS>,
    schedule: &Schedule<C>,
    head: usize,
    keep: usize,
    threads: usize,
    tops: &mut [Top],
) -> Result<Kept<LANES>> {
    let Inputs { columns, options, progress, .. } = *inputs;
    let mut kept = Kept::new(columns.len(), keep)?;
    let tops = SharedTops::<LANES>::new(tops, kept.blocks_mut());
    let next = AtomicUsize::new(0);
    let all = schedule.blocks(head);
    let blocks = || std::iter::from_fn(|| all.get(next.fetch_add(1, Relaxed)));

    let results = rayon::broadcast(|thread| {
        let mut blocks = blocks().peekable();
        if thread.index() >= threads || blocks.peek().is_none() {
            return Ok(());
        }
        let mut sweep = Sweep::new(inputs)?;
        options.simd.call(
            #[inline(always)]
            || {
                for (group, ranks) in blocks {
                    let partners = schedule.partners(*group, ranks);
                    let mut block = Block::new(ranks.clone(), scorer, &tops);
                    let mut left = partners.iter().cloned().flatten();
                    while sweep.take_span(&mut left) {
                        sweep.run::<M>(&mut block)?;
                    }
                    block.close();
                    progress.advance(partners.into_iter().map(|ranks| block_cost(columns, ranks, LANES)).sum())?;
                }
                Ok(())
            },
        )
    });
    results.into_iter().collect::<Result<()>>()?;
    Ok(kept)
}

/// What a `Sweep` and a `Block` take.
pub fn thread_bytes<C: Cell, const SUMS: usize, const LANES: usize>(inputs: &Inputs<C, LANES>, top: &Top) -> usize {
    let columns = inputs.columns;
    let panel = columns.tile_raters * size_of::<[C; LANES]>();
    let wide = SPAN.min(long_columns(inputs)) * size_of::<Sums<C::Total, SUMS, LANES>>();
    let narrow = SPAN.min(columns.len()) * size_of::<Sums<C::Term, SUMS, LANES>>();
    panel + wide + narrow + LANES * top.most_bytes(columns.len())
}

fn long_columns<C: Cell, const LANES: usize>(inputs: &Inputs<C, LANES>) -> usize {
    (0..inputs.columns.len()).filter(|&rank| inputs.columns.ratings(rank..rank + 1) > inputs.grid.run).count()
}

/// One thread's scratch space.
struct Sweep<'a, C: Cell, const SUMS: usize, const LANES: usize> {
    inputs: &'a Inputs<'a, C, LANES>,
    panel: Pages<[C; LANES]>,
    sieve: Sieve<C>,
    /// The sums so far. Records with too few ratings to overflow them use the narrow ones, at half the traffic.
    wide: Pages<Sums<C::Total, SUMS, LANES>>,
    narrow: Pages<Sums<C::Term, SUMS, LANES>>,
    /// The ranks in hand, for the wide sums and for the narrow.
    wide_ranks: Vec<usize>,
    narrow_ranks: Vec<usize>,
}

impl<'a, C: Cell, const SUMS: usize, const LANES: usize> Sweep<'a, C, SUMS, LANES> {
    fn new(inputs: &'a Inputs<C, LANES>) -> Result<Self> {
        let columns = inputs.columns;
        let mut panel = Pages::zeroed(columns.tile_raters)?;
        panel.fill([C::MISSING; LANES]);
        let wide = Pages::zeroed(SPAN.min(long_columns(inputs)))?;
        let narrow = Pages::zeroed(SPAN.min(columns.len()))?;
        let sieve = Sieve::new(columns.tile_raters, columns.has_large_tiles());
        Ok(Self { inputs, panel, sieve, wide, narrow, wide_ranks: Vec::new(), narrow_ranks: Vec::new() })
    }

    /// Returns whether there were any `ranks` left.
    fn take_span(&mut self, ranks: &mut impl Iterator<Item = usize>) -> bool {
        let Inputs { columns, grid, .. } = *self.inputs;
        self.wide_ranks.clear();
        self.narrow_ranks.clear();
        for rank in ranks.take(SPAN) {
            if columns.ratings(rank..rank + 1) <= grid.run {
                self.narrow_ranks.push(rank);
            } else {
                self.wide_ranks.push(rank);
            }
        }
        !self.wide_ranks.is_empty() || !self.narrow_ranks.is_empty()
    }

    /// Pairs a block with the records in hand.
    #[inline(always)]
    fn run<M: Measure<SUMS>>(&mut self, block: &mut Block<C, M, SUMS, LANES>) -> Result<()> {
        let Inputs { columns, grid, progress, .. } = *self.inputs;
        let panel = &mut self.panel[..];
        let wide = &mut self.wide[..];
        let narrow = &mut self.narrow[..];

        for (number, tile) in columns.tiles.iter().enumerate() {
            let last = number + 1 == columns.tiles.len();
            spread(tile, &block.ranks, panel, |cell| cell);
            self.sieve.set(tile.span(block.ranks.clone()));
            for (totals, &rank) in wide.iter_mut().zip(&self.wide_ranks) {
                progress.check()?;
                for run in self.sieve.sift(tile.group(rank)).chunks(grid.run) {
                    widen::<C, SUMS, LANES>(totals, &added::<C, M, SUMS, LANES>(zero(), run, panel, grid));
                }
                if last {
                    block.offer(rank, &std::mem::replace(totals, zero()));
                }
            }
            for (carried, &rank) in narrow.iter_mut().zip(&self.narrow_ranks) {
                let segment = self.sieve.sift(tile.group(rank));
                if last {
                    progress.check()?;
                    let earlier = if number == 0 { zero() } else { std::mem::replace(carried, zero()) };
                    let mut totals = zero();
                    widen::<C, SUMS, LANES>(&mut totals, &added::<C, M, SUMS, LANES>(earlier, segment, panel, grid));
                    block.offer(rank, &totals);
                } else if !segment.is_empty() {
                    *carried = added::<C, M, SUMS, LANES>(*carried, segment, panel, grid);
                }
            }
            block.pause();
            spread(tile, &block.ranks, panel, |_| C::MISSING);
        }
        Ok(())
    }
}

/// Some `sums` with the terms of a `segment`, by the quickest loop that suits the measure.
#[inline(always)]
fn added<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    mut sums: Sums<C::Term, SUMS, LANES>,
    segment: &[Entry<C>],
    panel: &[[C; LANES]],
    grid: Grid,
) -> Sums<C::Term, SUMS, LANES> {
    if const { C::EXACT && M::PRODUCTS && LANES == products::LANES } {
        // Exact cells are bytes, so these casts change no more than the types' names.
        products::add(cast_slice_mut(&mut sums), cast_slice(segment), cast_slice(panel), grid.largest as u8);
        sums
    } else {
        add::<C, M, SUMS, LANES>(sums, segment, panel)
    }
}

#[inline(always)]
fn spread<C: Cell, const LANES: usize>(
    tile: &Grouped<C>,
    ranks: &Range<usize>,
    panel: &mut [[C; LANES]],
    cell: impl Fn(C) -> C,
) {
    for (lane, rank) in ranks.clone().take(LANES).enumerate() {
        tile.group(rank).iter().for_each(|entry| panel[entry.index as usize][lane] = cell(entry.value));
    }
}

/// Adds a segment's terms to the sums.
///
/// On ARM, each sum of a whole row takes 8 of the 32 vector registers, and the terms need more. That leaves room for
/// two sums of integers or one of floats. Any more are added for a strip of the lanes at a time.
#[inline(always)]
fn add<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    sums: Sums<C::Term, SUMS, LANES>,
    segment: &[Entry<C>],
    panel: &[[C; LANES]],
) -> Sums<C::Term, SUMS, LANES> {
    if const { cfg!(not(target_arch = "aarch64")) || SUMS == 1 || SUMS == 2 && C::EXACT } {
        add_rows::<C, M, SUMS, LANES>(sums, segment, |index| panel[index])
    } else if const { C::EXACT } {
        add_in_strips::<C, M, SUMS, LANES, 16>(sums, segment, panel)
    } else if const { SUMS == 2 } {
        add_in_strips::<C, M, SUMS, LANES, 8>(sums, segment, panel)
    } else {
        add_in_strips::<C, M, SUMS, LANES, 4>(sums, segment, panel)
    }
}

#[inline(always)]
fn add_in_strips<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize, const WIDTH: usize>(
    mut sums: Sums<C::Term, SUMS, LANES>,
    segment: &[Entry<C>],
    panel: &[[C; LANES]],
) -> Sums<C::Term, SUMS, LANES> {
    assert!(LANES.is_multiple_of(WIDTH));
    for strip in 0..LANES / WIDTH {
        add_strip::<C, M, SUMS, LANES, WIDTH>(&mut sums, strip, segment, panel);
    }
    sums
}

/// Inlined, this would share the registers with the sums of the other strips. Every ARM function may use NEON.
#[inline(never)]
fn add_strip<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize, const WIDTH: usize>(
    sums: &mut Sums<C::Term, SUMS, LANES>,
    strip: usize,
    segment: &[Entry<C>],
    panel: &[[C; LANES]],
) {
    let earlier = std::array::from_fn(|sum| sums[sum].as_chunks().0[strip]);
    let added = add_rows::<C, M, SUMS, WIDTH>(earlier, segment, |index| panel[index].as_chunks().0[strip]);
    for (lanes, added) in sums.iter_mut().zip(added) {
        lanes.as_chunks_mut().0[strip] = added;
    }
}

/// The innermost loop.
#[inline(always)]
fn add_rows<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    mut sums: Sums<C::Term, SUMS, LANES>,
    segment: &[Entry<C>],
    row_of: impl Fn(usize) -> [C; LANES],
) -> Sums<C::Term, SUMS, LANES> {
    for entry in segment {
        let row = row_of(entry.index as usize);
        for (sum, lanes) in sums.iter_mut().enumerate() {
            for lane in 0..LANES {
                lanes[lane] += M::term(sum, C::Term::from(row[lane]), C::Term::from(entry.value));
            }
        }
    }
    sums
}

#[inline(always)]
fn widen<C: Cell, const SUMS: usize, const LANES: usize>(
    totals: &mut Sums<C::Total, SUMS, LANES>,
    sums: &Sums<C::Term, SUMS, LANES>,
) {
    for (total, &sum) in totals.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *total += C::Total::from(sum);
    }
}

#[inline(always)]
fn zero<T: bytemuck::Zeroable>() -> T {
    T::zeroed()
}
