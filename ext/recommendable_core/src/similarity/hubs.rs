//! Raters who have nearly every record, such as the item that each new user is given.
//!
//! On the sparse path such a hub would make every pair meet. So its row is not walked. Its terms are added to the pairs
//! that meet anyway, and the pairs that share nothing but hubs are scored a class at a time: records with the same
//! profile and the same scores from the hubs are all equally near to any other.

use std::cmp::Reverse;

use bytemuck::Zeroable;
use itertools::Itertools;

use super::cell::Cell;
use super::columns::RecordColumns;
use super::measure::{Measure, add};
use super::options::Options;
use super::pair_scorer::PairScorer;
use crate::lists::{Neighbor, Top};

/// With more, few records would be of one class.
const MOST: usize = 8;
/// A shorter row is quick to walk.
const LEAST_RATINGS: u32 = 1024;
/// Classes that are scored at a time.
const BATCH: usize = 64;

/// The busiest raters, if each alone makes more pairs meet than all other raters together.
///
/// Scores that are not `exact` form no classes, so then there have to be too few hubs to make an overlap.
pub fn among(counts: &[u32], exact: bool, options: &Options) -> Vec<usize> {
    let most = if exact { MOST } else { MOST.min(options.min_overlap.saturating_sub(1) as usize) };
    let pairs = |rater: usize| f64::from(counts[rater]).powi(2);
    let busy = (0..counts.len()).filter(|&rater| counts[rater] >= LEAST_RATINGS);
    let mut hubs = busy.k_smallest_by_key(most, |&rater| (Reverse(counts[rater]), rater)).collect_vec();
    let mut others: f64 = (0..counts.len()).filter(|rater| !hubs.contains(rater)).map(pairs).sum();
    while let Some(rater) = hubs.pop_if(|&mut least| pairs(least) <= others) {
        others += pairs(rater);
    }
    hubs
}

/// What the hubs have to do with the records of the tail, which are counted from its start.
pub struct Hubs<C> {
    raters: Vec<usize>,
    head: usize,
    /// For each record, a cell for each hub.
    cells: Vec<C>,
    /// The records of each class, in order of key.
    classes: Vec<Vec<u32>>,
}

impl<C: Cell> Hubs<C> {
    /// The bytes that a record may take.
    pub fn record_bytes(hubs: usize) -> usize {
        if hubs == 0 { 0 } else { hubs * size_of::<C>() + 64 }
    }

    pub fn new<M: Measure<SUMS>, const SUMS: usize>(
        raters: &[usize],
        head: usize,
        columns: &RecordColumns<C>,
        scorer: &PairScorer<C, M, SUMS>,
        options: &Options,
    ) -> Self {
        let tail = if raters.is_empty() { 0 } else { columns.len() - head };
        let mut hubs = Self { raters: raters.to_vec(), head, cells: Vec::new(), classes: Vec::new() };
        hubs.cells.resize(tail * raters.len(), C::MISSING);
        let mut members = Vec::new();
        for record in 0..tail {
            let mut overlap = 0;
            for (rater, cell) in columns.column(head + record) {
                if let Some(hub) = raters.iter().position(|&hub| hub == rater) {
                    hubs.cells[record * raters.len() + hub] = cell;
                    overlap += 1;
                }
            }
            members.extend((overlap >= options.min_overlap.max(1)).then_some(record as u32));
        }

        let class = |&record: &u32| {
            let profile = scorer.records[head + record as usize].profile;
            (profile.map(f64::to_bits), bytemuck::cast_slice::<C, u8>(hubs.cells(record)))
        };
        members.sort_unstable_by_key(|record| (class(record), columns.indices[head + *record as usize]));
        let classes = members.chunk_by(|a, b| class(a) == class(b)).map(<[u32]>::to_vec).collect();
        Self { classes, ..hubs }
    }

    #[inline(always)]
    pub fn has(&self, rater: usize) -> bool {
        self.raters.contains(&rater)
    }

    /// Adds the hubs' terms to the `sums` of a record with some `others`.
    #[inline(always)]
    pub fn complete<M: Measure<SUMS>, const SUMS: usize>(
        &self,
        record: u32,
        others: &[u32],
        sums: &mut [[C::Total; SUMS]],
    ) {
        for (hub, own) in self.of(record) {
            for &other in others {
                add::<C, M, SUMS>(&mut sums[other as usize], self.cells(other)[hub], own);
            }
        }
    }

    /// Offers a record's list the others that it has not `met`. O(classes + neighbors).
    #[inline(always)]
    pub fn offer<M: Measure<SUMS>, const SUMS: usize>(
        &self,
        record: u32,
        met: impl Fn(u32) -> bool,
        scorer: &PairScorer<C, M, SUMS>,
        top: &mut Top,
    ) {
        if self.of(record).next().is_none() {
            return;
        }
        let records = &scorer.records[self.head..];
        for classes in self.classes.chunks(BATCH) {
            let mut sums = [[C::Total::default(); BATCH]; SUMS];
            let mut profiles = [[0.0; BATCH]; 2];
            for (lane, class) in classes.iter().enumerate() {
                let mut shared: [C::Total; SUMS] = Zeroable::zeroed();
                self.of(record).for_each(|(hub, own)| add::<C, M, SUMS>(&mut shared, self.cells(class[0])[hub], own));
                (0..SUMS).for_each(|sum| sums[sum][lane] = shared[sum]);
                [profiles[0][lane], profiles[1][lane]] = records[class[0] as usize].profile;
            }
            let rank = self.head + record as usize;
            let scores = scorer.scores(rank, &sums, &profiles, |_| unreachable!("exact scores are never in doubt"));

            for (class, score) in classes.iter().zip(scores) {
                for &other in class {
                    let neighbor = Neighbor::new(records[other as usize].index, score);
                    if neighbor <= top.floor() {
                        break;
                    } else if other != record && !met(other) {
                        top.offer(neighbor);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn cells(&self, record: u32) -> &[C] {
        &self.cells[record as usize * self.raters.len()..][..self.raters.len()]
    }

    /// The hubs that have a record, each with its score.
    #[inline(always)]
    fn of(&self, record: u32) -> impl Iterator<Item = (usize, C)> {
        let cells = self.cells(record).iter().copied().enumerate();
        cells.filter(|(_, cell)| bytemuck::bytes_of(cell) != bytemuck::bytes_of(&C::MISSING))
    }
}
