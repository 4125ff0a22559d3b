//! The ratings as the kernel reads them: a column for each rated record, most rated first.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Missing;
use super::cell::Cell;
use crate::dataset::{Dataset, Side};
use crate::grouped::{Entry, Grouped, cut};
use crate::keys::Keys;
use crate::{Progress, Result};

pub struct Columns<C> {
    pub keys: Arc<Keys>,
    /// The index in `keys` of the record at each rank.
    pub indices: Vec<u32>,
    entries: Grouped<C>,
    raters: usize,
}

impl<C: Cell> Columns<C> {
    /// `cell` gives the score at a position in the dataset. Each column ascends by rater, in an order that the
    /// data alone decides, so float sums always come out the same.
    pub fn new(dataset: &Dataset, side: Side, cell: impl Fn(usize) -> C + Sync, progress: &Progress) -> Result<Self> {
        let users = by_count(&dataset.counts(Side::Users));
        let items = dataset.rated_items();
        let parts = cut(0..users.len(), Grouped::<C>::parts(), |rank| dataset.row(users[rank]).len());
        let rows = |part: &Range<usize>| part.clone().map(|rank| (rank as u32, dataset.row(users[rank])));

        let (indices, entries) = match side {
            Side::Users => {
                let entries = Grouped::new(
                    users.len(),
                    &parts,
                    |part, counts| rows(part).for_each(|(user, row)| counts[user as usize] = row.len() as u32),
                    |part, slots| {
                        rows(part).try_for_each(|(user, row)| {
                            row.for_each(|rating| slots.put(user, items[rating], cell(rating)));
                            progress.check()
                        })
                    },
                )?;
                (users.clone(), entries)
            }
            // Raters are renumbered too, so that the busy ones, who are read most, lie together.
            Side::Items => {
                let indices = by_count(&dataset.counts(Side::Items));
                let mut ranks = vec![0; dataset.keys(side).len()];
                indices.iter().enumerate().for_each(|(rank, &item)| ranks[item as usize] = rank as u32);
                let entries = Grouped::new(
                    indices.len(),
                    &parts,
                    |part, counts| {
                        let rated = rows(part).flat_map(|(_, row)| &items[row]);
                        rated.for_each(|&item| counts[ranks[item as usize] as usize] += 1);
                    },
                    |part, slots| {
                        rows(part).try_for_each(|(user, row)| {
                            row.for_each(|rating| slots.put(ranks[items[rating] as usize], user, cell(rating)));
                            progress.check()
                        })
                    },
                )?;
                (indices, entries)
            }
        };
        Ok(Self { keys: dataset.keys(side).clone(), indices, entries, raters: dataset.keys(side.other()).len() })
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The N of the definitions, which counts those who rated nothing too.
    pub fn raters(&self) -> usize {
        self.raters
    }

    #[inline(always)]
    pub fn column(&self, rank: usize) -> &[Entry<C>] {
        self.entries.group(rank)
    }

    /// The number of ratings of the records from `rank` on.
    pub fn ratings_from(&self, rank: usize) -> usize {
        self.entries.span(rank..self.len()).len()
    }

    /// The records from `first` on, regrouped by rater. An entry's index is its record's rank less `first`.
    pub fn rows_from(&self, first: usize, progress: &Progress) -> Result<Grouped<C>> {
        Grouped::new(
            self.raters,
            &cut(first..self.len(), Grouped::<C>::parts(), |rank| self.column(rank).len()),
            |part, counts| self.entries.span(part.clone()).iter().for_each(|entry| counts[entry.index as usize] += 1),
            |part, slots| {
                part.clone().try_for_each(|rank| {
                    self.column(rank)
                        .iter()
                        .for_each(|entry| slots.put(entry.index, (rank - first) as u32, entry.value));
                    progress.check()
                })
            },
        )
    }
}

impl Columns<f64> {
    /// Moves each column that no implied zero pins down until it touches zero. A correlation does not change, but
    /// large scores no longer cancel when squared, and a constant becomes exactly zero.
    pub fn shift_toward_zero(&mut self, missing: Missing) {
        let raters = self.raters;
        let columns = self.entries.groups_mut().into_par_iter();
        columns.filter(|column| missing == Missing::Ignore || column.len() == raters).for_each(|column| {
            let scores = column.iter().map(|entry| entry.value);
            let origin = 0f64.clamp(scores.clone().fold(f64::MAX, f64::min), scores.fold(f64::MIN, f64::max));
            column.iter_mut().for_each(|entry| entry.value -= origin);
        });
    }
}

/// The indices that have ratings, most rated first and then in order.
fn by_count(counts: &[u32]) -> Vec<u32> {
    let mut rated: Vec<_> =
        (0..).zip(counts).filter(|entry| *entry.1 > 0).map(|(index, &count)| (Reverse(count), index)).collect();
    rated.par_sort_unstable();
    rated.into_iter().map(|entry| entry.1).collect()
}
