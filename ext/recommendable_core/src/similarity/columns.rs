//! The ratings as the kernel reads them: a column for each rated record, by group and then most rated first.
//!
//! Raters are cut into *tiles*, few enough for their part of a panel to stay in cache. Each tile keeps its own
//! segment of every column.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::cell::Cell;
use super::options::{Missing, Options};
use super::scope::Scope;
use crate::dataset::{Dataset, Side};
use crate::keys::Keys;
use crate::support::grouped::{Entry, Grouped, cut, touch};
use crate::{Progress, Result};

/// At 64 bytes a rater, this is a megabyte: about a core's second-level cache.
const TILE_RATERS: usize = 1 << 14;
/// With fewer ratings than this in a segment on average, tiles cost more than they save.
const SEGMENT_RATINGS: usize = 32;

pub struct RecordColumns<C> {
    pub keys: Arc<Keys>,
    /// The index in `keys` of the record at each rank.
    pub indices: Vec<u32>,
    /// The ranks of each group of the partition. With none, all are in one.
    pub groups: Vec<Range<usize>>,
    /// An entry's index counts from its tile's first rater.
    pub tiles: Vec<Grouped<C>>,
    pub tile_raters: usize,
    /// The N of the definitions, which counts those who rated nothing too.
    pub raters: usize,
    /// The number of ratings before each rank.
    starts: Vec<usize>,
}

impl<C: Cell> RecordColumns<C> {
    /// `cell` gives a user's score at a position in the dataset. Each column ascends by rater, in an order that the
    /// data alone decides, so float sums always come out the same.
    pub fn new(
        dataset: &Dataset,
        side: Side,
        options: &Options,
        scope: Scope,
        cell: impl Fn(u32, usize) -> C + Sync,
        progress: &Progress,
    ) -> Result<Self> {
        let counts = dataset.counts(side);
        let mut indices = descending(&counts, |count| count);
        let groups = match scope.partition {
            Some(partition) => partition.arrange(&mut indices),
            None => Vec::from_iter(Some(0..indices.len())),
        };
        let records = indices.len();
        let raters = dataset.keys(side.other()).len();
        let tile_raters = tile_raters(raters, records, dataset.len());
        let tiles = raters.div_ceil(tile_raters);
        let sorting = Grouped::<C>::bytes(records, dataset.len()) + 4 * tiles * records;
        let bytes = sorting + 16 * records + 32 * raters;
        options.memory_limit.afford(bytes, format_args!("sorting {} ratings", dataset.len()))?;

        let mut starts = vec![0];
        let mut ratings = 0;
        for &index in &indices {
            ratings += counts[index as usize] as usize;
            starts.push(ratings);
        }

        let tiles = match side {
            Side::Items => item_tiles(dataset, &indices, tile_raters, cell, progress)?,
            Side::Users => user_tiles(dataset, &indices, tile_raters, cell, progress)?,
        };
        let raters = dataset.keys(side.other()).population().max(scope.raters.unwrap_or(0));
        Ok(Self { keys: dataset.keys(side).clone(), indices, groups, tiles, tile_raters, raters, starts })
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether a panel with a row for each rater of a tile is far too large for the cache.
    pub fn has_large_tiles(&self) -> bool {
        self.tile_raters > 4 * TILE_RATERS
    }

    /// The number of ratings of some records.
    pub fn ratings(&self, ranks: Range<usize>) -> usize {
        self.starts[ranks.end] - self.starts[ranks.start]
    }

    /// A record's raters, each with their score.
    pub fn column(&self, rank: usize) -> impl Iterator<Item = (usize, C)> + Clone {
        self.tiles.iter().enumerate().flat_map(move |(number, tile)| {
            tile.group(rank).iter().map(move |entry| (number * self.tile_raters + entry.index as usize, entry.value))
        })
    }

    /// The number of ratings of each rater, in the order that columns have them.
    pub fn rater_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.tiles.len() * self.tile_raters];
        counts.par_chunks_mut(self.tile_raters).zip(&self.tiles).for_each(|(counts, tile)| {
            tile.span(0..self.len()).iter().for_each(|entry| counts[entry.index as usize] += 1);
        });
        counts
    }

    /// Reads the ends of some columns that are about to be walked, so that their cache misses overlap.
    #[inline(always)]
    pub fn touch(&self, ranks: impl Iterator<Item = usize> + Clone) {
        for tile in &self.tiles {
            touch(ranks.clone().map(|rank| tile.group(rank)));
        }
    }

    /// The records from `first` on, regrouped by rater.
    pub fn rows_from(&self, first: usize, progress: &Progress) -> Result<Rows<C>> {
        let rows = |tile: &Grouped<C>| {
            Grouped::new(
                self.tile_raters,
                &cut(first..self.len(), Grouped::<C>::parts(), |rank| tile.group(rank).len()),
                |ranks, counts| tile.span(ranks.clone()).iter().for_each(|entry| counts[entry.index as usize] += 1),
                |ranks, slots| {
                    ranks.clone().try_for_each(|rank| {
                        tile.group(rank)
                            .iter()
                            .for_each(|entry| slots.put(entry.index, (rank - first) as u32, entry.value));
                        progress.check()
                    })
                },
            )
        };
        let tiles = self.tiles.par_iter().map(rows).collect::<Result<_>>()?;
        Ok(Rows { tiles, tile_raters: self.tile_raters })
    }
}

/// A row for each rater. An entry's index is its record's rank, less that of the first record.
pub struct Rows<C> {
    pub tiles: Vec<Grouped<C>>,
    tile_raters: usize,
}

impl<C: Cell> Rows<C> {
    pub fn len(&self) -> usize {
        self.tiles.len() * self.tile_raters
    }

    pub fn of(&self, rater: usize) -> &[Entry<C>] {
        self.tiles[rater / self.tile_raters].group(rater % self.tile_raters)
    }
}

impl RecordColumns<f64> {
    /// Moves each column that no implied zero pins down until it touches zero. A correlation does not change, but
    /// large scores no longer cancel when squared, and a constant becomes exactly zero.
    pub fn shift_toward_zero(&mut self, missing: Missing) {
        let origin = |rank| {
            let scores = self.column(rank).map(|(_, score)| score);
            let free = missing == Missing::Ignore || self.ratings(rank..rank + 1) == self.raters;
            if free {
                0f64.clamp(scores.clone().fold(f64::MAX, f64::min), scores.fold(f64::MIN, f64::max))
            } else {
                0.0
            }
        };
        let origins: Vec<_> = (0..self.len()).into_par_iter().map(origin).collect();
        self.tiles.par_iter_mut().for_each(|tile| {
            for (segment, &origin) in tile.groups_mut().into_iter().zip(&origins).filter(|&(_, &origin)| origin != 0.0)
            {
                segment.iter_mut().for_each(|entry| entry.value -= origin);
            }
        });
    }
}

fn tile_raters(raters: usize, records: usize, ratings: usize) -> usize {
    let tiles = (ratings / records.max(1) / SEGMENT_RATINGS).min(raters / TILE_RATERS);
    raters.div_ceil(tiles.max(1)).max(1)
}

/// Transposes the dataset's rows. Busy users, who are read most, go in the first tiles.
fn item_tiles<C: Cell>(
    dataset: &Dataset,
    items: &[u32],
    tile_raters: usize,
    cell: impl Fn(u32, usize) -> C + Sync,
    progress: &Progress,
) -> Result<Vec<Grouped<C>>> {
    let mut ranks = vec![0; dataset.keys(Side::Items).len()];
    items.iter().enumerate().for_each(|(rank, &item)| ranks[item as usize] = rank as u32);
    let rated = dataset.rated_items();
    let ranks = &ranks[..];

    let tile = |users: &[u32]| {
        let rows: Vec<_> = users.iter().map(|&user| dataset.row(user)).collect();
        Grouped::new(
            items.len(),
            &cut(0..users.len(), Grouped::<C>::parts(), |rater| rows[rater].len()),
            |raters, counts| {
                for row in &rows[raters.clone()] {
                    rated[row.clone()].iter().for_each(|&item| counts[ranks[item as usize] as usize] += 1);
                }
            },
            |raters, slots| {
                raters.clone().try_for_each(|rater| {
                    rows[rater].clone().for_each(|rating| {
                        slots.put(ranks[rated[rating] as usize], rater as u32, cell(users[rater], rating))
                    });
                    progress.check()
                })
            },
        )
    };
    // A rough order is enough, and reads the dataset in long runs.
    descending(&dataset.counts(Side::Users), u32::ilog2).chunks(tile_raters).map(tile).collect()
}

/// Cuts up the dataset's rows.
fn user_tiles<C: Cell>(
    dataset: &Dataset,
    users: &[u32],
    tile_raters: usize,
    cell: impl Fn(u32, usize) -> C + Sync,
    progress: &Progress,
) -> Result<Vec<Grouped<C>>> {
    let rated = dataset.rated_items();
    let tile = |first: usize| {
        let segment = |rank: usize| {
            let row = dataset.row(users[rank]);
            let reaching = |end| row.start + rated[row.clone()].partition_point(|&item| (item as usize) < end);
            reaching(first)..reaching(first + tile_raters)
        };
        Grouped::new(
            users.len(),
            &cut(0..users.len(), Grouped::<C>::parts(), |_| 1),
            |ranks, counts| ranks.clone().for_each(|rank| counts[rank] = segment(rank).len() as u32),
            |ranks, slots| {
                ranks.clone().try_for_each(|rank| {
                    segment(rank).for_each(|rating| {
                        slots.put(rank as u32, rated[rating] - first as u32, cell(users[rank], rating))
                    });
                    progress.check()
                })
            },
        )
    };
    (0..dataset.keys(Side::Items).len()).step_by(tile_raters).map(tile).collect()
}

/// The indices that have ratings, by descending `class` of their count and then in order.
fn descending(counts: &[u32], class: impl Fn(u32) -> u32) -> Vec<u32> {
    let rated = (0..).zip(counts).filter(|&(_, &count)| count > 0);
    let mut rated: Vec<_> = rated.map(|(index, &count)| (Reverse(class(count)), index)).collect();
    rated.par_sort_by_key(|&(class, _)| class);
    rated.into_iter().map(|(_, index)| index).collect()
}
