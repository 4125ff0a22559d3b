//! Where the head ends and the tail begins, from estimates of each path's cost in CPU cycles.

use std::ops::Range;

use super::cell::Cell;
use super::columns::RecordColumns;

/// Reading one row of the dense path's panel, if the panel fits in cache and if it does not.
const NEAR_ROW: u64 = 3;
const FAR_ROW: u64 = 20;
/// Ruling out one lane of it.
const LANE: u64 = 2;
/// One pair of a partitioned search, with its share of the rows.
const PARTITIONED_PAIR: u64 = 5;
/// Adding one term on the sparse path.
const TERM: u64 = 3;
/// Scoring one pair there.
const PAIR: u64 = 10;
/// Copying and chaining one rating on the anchored path.
const LINK: u64 = 15;
/// Following one link there, with its share of scoring.
const MEETING: u64 = 40;

pub struct Plan {
    pub head: usize,
    pub cost: u64,
    pub tail_cost: u64,
}

impl Plan {
    /// Grows the tail a block at a time from the least rated record, and keeps the size that saves most.
    pub fn new<C: Cell>(
        columns: &RecordColumns<C>,
        hubs: &[usize],
        lanes: usize,
        least_head: usize,
        forced_head: Option<usize>,
    ) -> Self {
        let blocks = || (0..columns.len()).step_by(lanes);
        let mut head_cost: u64 = blocks().map(|first| block_cost(columns, first..columns.len(), lanes)).sum();
        let mut tail_cost = 0;
        let mut best = Self { head: columns.len(), cost: head_cost, tail_cost };
        let mut tail_ratings = vec![0u32; columns.tiles.len() * columns.tile_raters];

        for first in blocks().rev().take_while(|&first| first >= least_head) {
            for rank in first..columns.len().min(first + lanes) {
                let mut terms = 0;
                columns.column(rank).filter(|(rater, _)| !hubs.contains(rater)).for_each(|(rater, _)| {
                    // The sparse path meets each pair from both ends.
                    terms += 2 * u64::from(tail_ratings[rater]) + 1;
                    tail_ratings[rater] += 1;
                });
                tail_cost += sparse_cost(terms, terms.min(2 * (columns.len() - rank) as u64));
            }
            head_cost -= block_cost(columns, first..columns.len(), lanes);

            let cost = head_cost + tail_cost;
            if forced_head.map_or(cost < best.cost, |head| first >= head) {
                best = Self { head: first, cost, tail_cost };
            } else if cost > best.cost + best.cost / 16 {
                break;
            }
        }
        best
    }

    /// The tail's cost for each of its ratings.
    pub fn rating_cost<C: Cell>(&self, columns: &RecordColumns<C>) -> u64 {
        self.tail_cost / columns.ratings(self.head..columns.len()).max(1) as u64
    }
}

pub fn sparse_cost(terms: u64, pairs: u64) -> u64 {
    TERM * terms + PAIR * pairs
}

pub fn anchored_cost(links: u64, meetings: u64) -> u64 {
    LINK * links + MEETING * meetings
}

/// The cost of pairing one block with some `ranks` on the dense path.
pub fn block_cost<C: Cell>(columns: &RecordColumns<C>, ranks: Range<usize>, lanes: usize) -> u64 {
    let cache_lines = (lanes * size_of::<C>()).div_ceil(64);
    let row = if columns.has_large_tiles() { FAR_ROW } else { NEAR_ROW };
    LANE * (lanes * ranks.len()) as u64 + row * (cache_lines * columns.ratings(ranks)) as u64
}

/// Whether so many `pairs` on the dense path cost less than so many `terms` on the sparse one.
pub fn beats_sparse(pairs: f64, terms: f64) -> bool {
    pairs * (PARTITIONED_PAIR as f64) < terms * (TERM + PAIR) as f64
}
