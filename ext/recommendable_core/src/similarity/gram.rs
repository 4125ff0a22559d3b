//! G = Xᵀ D^-½ X for the matrix X of likes, where D holds each user's number of ratings: how often two items meet, with busy
//! users counting for less.
//!
//! G is too large to keep, so its rows are kept for popular items only, as they fall out of the search for
//! neighbors. Other entries are added up from columns when they are asked for.

use fixedbitset::FixedBitSet;

use super::cell::Grid;
use super::columns::RecordColumns;
use super::inputs::Inputs;
use super::kept::Kept;
use super::kernel::{self, Found, Wanted};
use super::measure::Angle;
use super::options::Options;
use super::scope::{Owners, Scope};
use crate::dataset::{Dataset, Scale, Side};
use crate::lists::Lists;
use crate::support::grouped::Entry;
use crate::{Error, Progress, Result};

const LANES: usize = 64;
/// Users' weights are rounded to this many steps, to fit the kernel's integer lanes.
const STEPS: u32 = 24;
/// An item with this many ratings is quicker to look up than to add up.
const POPULAR: usize = 256;
/// Keeping less only costs time.
const MAX_KEPT_BYTES: usize = 600_000_000;
const MOST_SHARES: usize = 32;

pub struct Gram {
    columns: RecordColumns<u8>,
    ranks: Vec<u32>,
    diagonal: Vec<f32>,
    kept: Kept<LANES>,
    /// Entries are this many times their true size.
    pub scale: f32,
}

impl Gram {
    /// A like is 1 in X, or less if it has faded. Also returns each item's nearest neighbors by the cosine that G defines.
    pub fn new(
        dataset: Dataset,
        scale: &Scale,
        neighbors_a_rating: usize,
        options: &Options,
        progress: &Progress,
    ) -> Result<(Self, Lists)> {
        let steps = STEPS.min(Grid::ceiling(dataset.counts(Side::Items).into_iter().max().unwrap_or(0))).max(1);
        let weight = |&count: &u32| (steps as f32 * (count.max(1) as f32).powf(-0.25)).round();
        let weights: Vec<_> = dataset.counts(Side::Users).iter().map(weight).collect();
        let scope = Scope::default();
        let columns = {
            let freshness = dataset.scores().map(|score| scale.freshness(score) as f32);
            let cell = |user, position| ((weights[user as usize] * freshness(position) + 0.5) as u8).max(1);
            RecordColumns::new(&dataset, Side::Items, options, scope, cell, progress)?
        };
        drop(dataset);

        let mut bytes = 0;
        let worth_keeping = |&first: &usize| {
            bytes += (columns.len() - first) * size_of::<[f32; LANES]>();
            bytes <= MAX_KEPT_BYTES && columns.ratings(first..first + 1) >= POPULAR
        };
        let keep = (0..columns.len()).step_by(LANES).take_while(worth_keeping).count() * LANES;
        let wanted = Wanted { sums: keep, neighbors_a_rating };
        let inputs = Inputs::<u8, LANES> { columns: &columns, grid: Grid::up_to(steps), options, scope, progress };
        let Found { lists, kept } = search(inputs, wanted)?;

        let mut ranks = vec![0; columns.keys.len()];
        let mut diagonal = vec![0.0; columns.keys.len()];
        for (rank, &item) in columns.indices.iter().enumerate() {
            ranks[item as usize] = rank as u32;
            diagonal[item as usize] = columns.column(rank).map(|(_, cell)| u32::from(cell).pow(2)).sum::<u32>() as f32;
        }
        Ok((Self { columns, ranks, diagonal, kept, scale: steps.pow(2) as f32 }, lists))
    }

    pub fn reader(&self) -> GramReader<'_> {
        let users = self.columns.tiles.len() * self.columns.tile_raters;
        GramReader {
            gram: self,
            once: FixedBitSet::with_capacity(users),
            twice: FixedBitSet::with_capacity(users),
            latest: vec![NONE; users],
            visits: Vec::new(),
        }
    }
}

/// Lists take most room while they are being found. Where that does not fit, half of them are found at a time.
fn search(inputs: Inputs<u8, LANES>, wanted: Wanted) -> Result<Found<LANES>> {
    let cosine = Angle::new(false, inputs.columns.raters);
    let found = match inputs.options.counts_overlap() {
        true => kernel::run_keeping::<_, _, 2, LANES>(inputs, cosine, wanted),
        false => kernel::run_keeping::<_, _, 1, LANES>(inputs, cosine, wanted),
    };
    let (number, of) = if let Owners::Share { number, of } = inputs.scope.owners { (number, of) } else { (0, 1) };
    if of == MOST_SHARES || !matches!(found, Err(Error::OverMemoryLimit { .. })) {
        return found;
    }

    let keys = &inputs.columns.keys;
    let mut lists = vec![Vec::new(); keys.len()];
    for number in [2 * number, 2 * number + 1] {
        let scope = Scope { owners: Owners::Share { number, of: 2 * of }, ..inputs.scope };
        let half = search(Inputs { scope, ..inputs }, Wanted { sums: 0, ..wanted })?.lists.into_neighbors();
        // A copy has no slack.
        lists
            .iter_mut()
            .zip(half)
            .filter(|(_, found)| !found.is_empty())
            .for_each(|(list, found)| *list = found.to_vec());
    }
    Ok(Found { lists: Lists::new(keys, keys, lists), kept: Kept::new(inputs.columns.len(), 0)? })
}

const NONE: u32 = u32::MAX;

/// One thread's scratch space: for each user, a linked list of the items in hand that they rated.
pub struct GramReader<'a> {
    gram: &'a Gram,
    /// Who rated one of those items, and who rated more. Most rated one, and bits tell that without a cache miss.
    once: FixedBitSet,
    twice: FixedBitSet,
    latest: Vec<u32>,
    visits: Vec<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    user: u32,
    cell: u8,
    position: u16,
    previous: u32,
}

impl GramReader<'_> {
    /// Reorders `items`, which must have ratings, and writes G among them into `rows` of zeros, up to the diagonal.
    pub fn read(&mut self, items: &mut [u32], rows: &mut [&mut [f32]]) {
        let Gram { columns, ranks, diagonal, kept, .. } = self.gram;
        items.sort_unstable_by_key(|&item| ranks[item as usize]);
        let ranks: Vec<_> = items.iter().map(|&item| ranks[item as usize] as usize).collect();
        let popular = ranks.partition_point(|&rank| rank < kept.popular());

        for (position, (&rank, row)) in ranks.iter().zip(rows.iter_mut()).enumerate() {
            let sums = kept.row(rank);
            for (entry, &other) in row[..position].iter_mut().zip(&ranks[..popular]) {
                *entry = sums[other];
            }
            row[position] = diagonal[items[position] as usize];
        }

        columns.touch(ranks[popular..].iter().copied());
        for (position, &rank) in (0..).zip(&ranks).skip(popular) {
            for (tile, first) in columns.tiles.iter().zip((0..).step_by(columns.tile_raters)) {
                let visit = |entry: &Entry<u8>| Visit {
                    user: first + entry.index,
                    cell: entry.value,
                    position,
                    previous: NONE,
                };
                self.visits.extend(tile.group(rank).iter().map(visit));
            }
        }
        self.drop_single_visits();
        // Linking every visit before following any lets the cache misses on users overlap.
        for (visit, number) in self.visits.iter_mut().zip(0..) {
            visit.previous = std::mem::replace(&mut self.latest[visit.user as usize], number);
        }
        for visit in &self.visits {
            self.latest[visit.user as usize] = NONE;
            self.twice.remove(visit.user as usize);
            let mut next = visit.previous;
            while let Some(earlier) = self.visits.get(next as usize) {
                rows[visit.position as usize][earlier.position as usize] +=
                    f32::from(visit.cell) * f32::from(earlier.cell);
                next = earlier.previous;
            }
        }
        self.visits.clear();
    }

    fn drop_single_visits(&mut self) {
        for visit in &self.visits {
            if self.once.put(visit.user as usize) {
                self.twice.insert(visit.user as usize);
            }
        }
        let mut kept = 0;
        for position in 0..self.visits.len() {
            let visit = self.visits[position];
            self.once.remove(visit.user as usize);
            self.visits[kept] = visit;
            kept += usize::from(self.twice.contains(visit.user as usize));
        }
        self.visits.truncate(kept);
    }
}
