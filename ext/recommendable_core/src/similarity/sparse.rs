//! The path for pairs within the long tail, where nearly every lane of a panel would be empty.
//!
//! A record's sums are gathered from its raters' rows, and only the records met there are scored. Each pair is met
//! from both ends: adding its few terms twice is cheaper than a cache miss and a lock on the other record's list.

use std::sync::Mutex;

use super::cell::Cell;
use super::kernel::{Kernel, Scorer};
use super::measure::Measure;
use super::plan::Plan;
use crate::Result;
use crate::grouped::{Entry, Grouped};
use crate::lists::{Neighbor, Top};

/// Records that a thread takes at a time.
const CHUNK: usize = 16;
/// Pairs that are scored at a time.
const BATCH: usize = 32;

/// O(Σ over raters of (their ratings in the tail)²).
pub fn search<C: Cell, M: Measure<SUMS>, const SUMS: usize, const LANES: usize>(
    kernel: &Kernel<C, LANES>,
    scorer: &Scorer<C, M, SUMS>,
    plan: &Plan,
    tops: &mut [Top],
) -> Result<()> {
    let Kernel { columns, options, progress, .. } = *kernel;
    let (head, tail) = (plan.head, tops.len());
    let rows = columns.rows_from(head, progress)?;
    let rating_cost = plan.tail_cost / columns.ratings_from(head).max(1) as u64;

    let chunks = Mutex::new(tops.chunks_mut(CHUNK).zip((head..).step_by(CHUNK)));
    let next_chunk = || chunks.lock().expect("taking a chunk cannot panic").next();
    let results = rayon::broadcast(|_| {
        let mut met = Met::<C, SUMS>::new(tail);
        let mut candidates = Vec::new();
        options.simd.run(
            #[inline(always)]
            || {
                while let Some((tops, start)) = next_chunk() {
                    for (top, rank) in tops.iter_mut().zip(start..) {
                        met.gather::<M>(columns.column(rank), &rows);
                        for others in met.records[..met.len].chunks(BATCH) {
                            let mut sums = [[C::Total::default(); BATCH]; SUMS];
                            let mut profiles = [[0.0; BATCH]; 2];
                            for (lane, &other) in others.iter().enumerate() {
                                let other_sums =
                                    std::mem::replace(&mut met.sums[other as usize], [Default::default(); SUMS]);
                                (0..SUMS).for_each(|sum| sums[sum][lane] = other_sums[sum]);
                                [profiles[0][lane], profiles[1][lane]] = scorer.profiles[head + other as usize];
                            }
                            let scores = scorer.scores(rank, &sums, &profiles, |lane| head + others[lane] as usize);

                            let mut kept = candidates.len();
                            candidates.resize(kept + BATCH, top.floor());
                            for (&other, score) in others.iter().zip(scores) {
                                let other = head + other as usize;
                                candidates[kept] = Neighbor::new(columns.indices[other], score);
                                kept += usize::from((candidates[kept] > top.floor()) & (other != rank));
                            }
                            candidates.truncate(kept);
                        }
                        top.absorb(&mut candidates);
                        progress.advance(rating_cost * columns.column(rank).len() as u64)?;
                    }
                }
                Ok(())
            },
        )
    });
    results.into_iter().collect()
}

/// The records that share a rater with the current one, and their sums with it.
struct Met<'a, C: Cell, const SUMS: usize> {
    /// All zero between records.
    sums: Vec<[C::Total; SUMS]>,
    records: Vec<u32>,
    len: usize,
    rows: Vec<&'a [Entry<C>]>,
}

impl<'a, C: Cell, const SUMS: usize> Met<'a, C, SUMS> {
    fn new(records: usize) -> Self {
        Self {
            sums: vec![[C::Total::default(); SUMS]; records],
            records: vec![0; records + 1],
            len: 0,
            rows: Vec::new(),
        }
    }

    #[inline(always)]
    fn gather<M: Measure<SUMS>>(&mut self, column: &[Entry<C>], rows: &'a Grouped<C>) {
        // Touching every row first lets their cache misses overlap.
        self.rows.clear();
        self.rows.extend(column.iter().map(|entry| rows.group(entry.index as usize)));
        std::hint::black_box(self.rows.iter().fold(0, |any, row| any | row[0].index | row[row.len() - 1].index));

        let (all_sums, records, mut len) = (&mut self.sums[..], &mut self.records[..], 0);
        for (own, &row) in column.iter().zip(&self.rows) {
            for other in row {
                let sums = &mut all_sums[other.index as usize];
                // Written always and kept only if new, which leaves no branch to mispredict.
                records[len] = other.index;
                len += usize::from(sums[SUMS - 1] == C::Total::default());
                for (sum, term) in sums.iter_mut().zip(M::terms(C::Term::from(other.value), C::Term::from(own.value))) {
                    *sum += C::Total::from(term);
                }
            }
        }
        self.len = len;
    }
}
